package dev.boostyard.node;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.protocol.LocalData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** Datasets of which each node's agent holds its own rows. */
final class LocalDatasets implements Datasets {
  private final Map<String, LocalDataset> held;
  private final int threads;
  private final IntFunction<String> holder;

  /** {@code holder} says what errors call a rank. */
  LocalDatasets(Map<String, LocalDataset> held, int threads, IntFunction<String> holder) {
    this.held = held;
    this.threads = threads;
    this.holder = holder;
  }

  @Override
  public String displayName(String dataset) {
    return LocalData.nameOf(dataset);
  }

  @Override
  public Table readShare(
      String dataset, UnaryOperator<Schema> choose, Collective gang, Consumer<String> notes) {
    String name = displayName(dataset);
    LocalDataset mine = held.get(name);
    if (mine == null) {
      throw DATA.error(
          "%s has no dataset '%s'; its agent lists them with --data NAME=PATH"
              .formatted(holder.apply(gang.rank()), name));
    }
    List<Piece> pieces = Piece.scan(mine, threads);
    var pooled = new PooledTable(name, Holding.exchange(pieces, gang), holder);
    Schema wanted = choose.apply(pooled.schema());
    pooled.check(wanted);
    List<Chunk> chunks = new ArrayList<>();
    for (Piece piece : pieces) {
      if (piece.index() != null) {
        piece.index().notes().forEach(notes);
      }
      pooled
          .firstRowOf(gang.rank(), piece.number())
          .ifPresent(firstRow -> chunks.addAll(piece.read(wanted, firstRow)));
    }
    chunks.sort(Comparator.comparingLong(Chunk::firstRow));
    return new Table(wanted, chunks);
  }
}
