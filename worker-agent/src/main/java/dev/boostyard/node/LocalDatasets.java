package dev.boostyard.node;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.protocol.LocalData;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Datasets of which each node's agent holds its own rows. */
final class LocalDatasets implements Datasets {
  private final Map<String, LocalDataset> held;
  private final int threads;
  private final @Nullable Meeting federation;

  /** In a federation, nothing that the reader says leaves the site: it may quote cells. */
  LocalDatasets(Map<String, LocalDataset> held, int threads, @Nullable Meeting federation) {
    this.held = held;
    this.threads = threads;
    this.federation = federation;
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
              .formatted(holder(gang.rank()), name));
    }
    List<Piece> pieces = reading(name, gang, () -> Piece.scan(mine, threads));
    var pooled = new PooledTable(name, Holding.exchange(pieces, gang), this::holder);
    Schema wanted = choose.apply(pooled.schema());
    pooled.check(wanted);
    List<Chunk> chunks = new ArrayList<>();
    for (Piece piece : pieces) {
      if (piece.index() != null) {
        piece.index().notes().forEach(federation == null ? notes : SiteLog::keep);
      }
      pooled
          .firstRowOf(gang.rank(), piece.number())
          .ifPresent(
              firstRow -> chunks.addAll(reading(name, gang, () -> piece.read(wanted, firstRow))));
    }
    chunks.sort(Comparator.comparingLong(Chunk::firstRow));
    return new Table(wanted, chunks);
  }

  private <T> T reading(String name, Collective gang, Supplier<T> read) {
    try {
      return read.get();
    } catch (InvalidInputException e) {
      throw federation == null
          ? e
          : DATA.error(
              "%s cannot read its dataset '%s'; the site's own log says why"
                  .formatted(holder(gang.rank()), name),
              e);
    }
  }

  private String holder(int rank) {
    return federation == null ? "node-" + rank : federation.siteAt(rank);
  }
}
