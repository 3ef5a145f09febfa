package dev.boostyard.engine.internal.dataset;

import static dev.boostyard.engine.Collective.Reduction.MAX;
import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.math.Randomness;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** Gives every node all rows of a small table. */
public final class TableExchange {
  private TableExchange() {}

  /** The chunks of all nodes, in the order of their rows. */
  public static Table gather(Table share, Collective gang) {
    Schema own = share.schema();
    long columns = Randomness.of(0).split(own.fields().toString()).key();
    if (Arrays.stream(gang.allgather(new long[] {columns})).anyMatch(other -> other != columns)) {
      throw COLUMN.error(
          "the nodes' tables differ in their columns or their order; give all alike");
    }
    int sparseWidth = (int) gang.allreduce(own.sparseWidth(), MAX);
    var schema = new Schema(own.fields(), sparseWidth, own.signature(), own.indexColumns());

    List<Chunk> outgoing = share.chunks().stream().filter(chunk -> chunk.rows() > 0).toList();
    List<Chunk> chunks = new ArrayList<>();
    long exchanges = gang.allreduce(outgoing.size(), MAX);
    for (int i = 0; i < exchanges; i++) {
      byte[] message = i < outgoing.size() ? encode(outgoing.get(i)) : new byte[0];
      for (byte[] received : gang.allgatherVariable(message)) {
        if (received.length > 0) {
          IndexedChunk chunk = IndexedChunkCodec.decode(received, schema);
          chunks.add(new Chunk(chunk.ids()[0], chunk.rows(), chunk.columns(), chunk.sparse()));
        }
      }
    }
    chunks.sort(Comparator.comparingLong(Chunk::firstRow));
    return new Table(schema, chunks);
  }

  private static byte[] encode(Chunk chunk) {
    long[] ids = LongStream.range(chunk.firstRow(), chunk.firstRow() + chunk.rows()).toArray();
    return IndexedChunkCodec.encode(new IndexedChunk(ids, chunk.columns(), chunk.sparse()));
  }
}
