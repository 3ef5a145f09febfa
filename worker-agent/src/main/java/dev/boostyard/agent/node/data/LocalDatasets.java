package dev.boostyard.agent.node.data;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.util.Objects.requireNonNull;

import dev.boostyard.agent.pipe.FederatedStep;
import dev.boostyard.agent.pipe.LocalDataset;
import dev.boostyard.agent.pipe.RecordCodec;
import dev.boostyard.api.JobKind;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.Table;
import dev.boostyard.node.Datasets;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Datasets of which each node's agent holds its own rows. */
public final class LocalDatasets implements Datasets {
  private record Signatures(Set<Signature> all) {}

  private final Map<String, LocalDataset> held;
  private final int threads;
  private final @Nullable FederatedStep federation;

  /** In a federation, nothing that the reader says leaves the site: it may quote cells. */
  public LocalDatasets(
      Map<String, LocalDataset> held, int threads, @Nullable FederatedStep federation) {
    this.held = held;
    this.threads = threads;
    this.federation = federation;
  }

  @Override
  public String displayName(String dataset) {
    return JobKind.localName(dataset);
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
    List<Partition> partitions = reading(name, gang, () -> Partition.scan(mine, threads));
    var pooled = new PooledTable(name, PartitionInfo.exchange(partitions, gang), this::holder);
    Schema wanted = choose.apply(pooled.schema());
    pooled.check(wanted);
    List<Chunk> chunks = new ArrayList<>();
    Set<Signature> signatures = new LinkedHashSet<>();
    for (Partition partition : partitions) {
      OptionalLong firstRow = pooled.firstRowOf(gang.rank(), partition.number());
      if (firstRow.isPresent()) {
        requireNonNull(partition.index())
            .notes(wanted)
            .forEach(federation == null ? notes : SiteLog::keep);
        Table rows = reading(name, gang, () -> partition.read(wanted, firstRow.getAsLong()));
        chunks.addAll(rows.chunks());
        signatures.add(requireNonNull(rows.schema().signature()));
      }
    }
    chunks.sort(Comparator.comparingLong(Chunk::firstRow));
    return new Table(wanted.withSignature(pool(signatures, gang)), chunks);
  }

  /** What one reader would have found in all the ranks' rows. It holds no cell. */
  private Signature pool(Set<Signature> mine, Collective gang) {
    List<byte[]> messages =
        gang.allgatherVariable(RecordCodec.encode(new Signatures(mine), Signatures.class));
    List<Signature> all = new ArrayList<>();
    for (int rank = 0; rank < messages.size(); rank++) {
      for (Signature next :
          RecordCodec.decode(Signatures.class, ByteBuffer.wrap(messages.get(rank))).all) {
        for (Signature earlier : all) {
          earlier.checkKinds("the rows before", next, "those at " + holder(rank));
        }
        if (!all.contains(next)) {
          all.add(next);
        }
      }
    }
    return Signature.pool(all);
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
