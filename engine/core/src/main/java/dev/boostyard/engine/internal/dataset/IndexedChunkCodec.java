package dev.boostyard.engine.internal.dataset;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Column.Categories;
import dev.boostyard.engine.data.Column.Numbers;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Rows as bytes, for the trip to another node of the gang. */
final class IndexedChunkCodec {
  private IndexedChunkCodec() {}

  static byte[] encode(IndexedChunk chunk) {
    var out = new ByteArrayOutputStream();
    ByteBuffer ids = ByteBuffer.allocate(Integer.BYTES + chunk.rows() * Long.BYTES);
    ids.putInt(chunk.rows()).asLongBuffer().put(chunk.ids());
    out.writeBytes(ids.array());
    for (Column column : chunk.columns()) {
      // Joining a column with nothing drops the names that these rows do not use.
      switch (Columns.join(List.of(column))) {
        case Numbers(float[] values) -> out.writeBytes(bytes(values));
        case Categories(int[] codes, List<String> names) -> {
          out.writeBytes(bytes(codes));
          out.writeBytes(ExecutionContext.encode(names));
        }
      }
    }
    if (chunk.sparse() instanceof SparseRows(int[] offsets, int[] features, float[] values)) {
      out.writeBytes(bytes(offsets));
      out.writeBytes(bytes(features));
      out.writeBytes(bytes(values));
    }
    return out.toByteArray();
  }

  static IndexedChunk decode(byte[] bytes, Schema schema) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    long[] ids = new long[in.getInt()];
    take(in, ids.length * Long.BYTES).asLongBuffer().get(ids);
    List<Column> columns = new ArrayList<>();
    for (Field field : schema.fields()) {
      columns.add(
          switch (field.type()) {
            case NUMERIC -> new Numbers(floats(in, ids.length));
            case CATEGORICAL -> new Categories(ints(in, ids.length), ExecutionContext.decode(in));
          });
    }
    if (!schema.isSparse()) {
      return new IndexedChunk(ids, columns, null);
    }
    int[] offsets = ints(in, ids.length + 1);
    int entries = offsets[ids.length];
    return new IndexedChunk(
        ids, columns, new SparseRows(offsets, ints(in, entries), floats(in, entries)));
  }

  private static byte[] bytes(int[] values) {
    ByteBuffer buffer = ByteBuffer.allocate(values.length * Integer.BYTES);
    buffer.asIntBuffer().put(values);
    return buffer.array();
  }

  private static byte[] bytes(float[] values) {
    ByteBuffer buffer = ByteBuffer.allocate(values.length * Float.BYTES);
    buffer.asFloatBuffer().put(values);
    return buffer.array();
  }

  private static int[] ints(ByteBuffer in, int count) {
    int[] values = new int[count];
    take(in, count * Integer.BYTES).asIntBuffer().get(values);
    return values;
  }

  private static float[] floats(ByteBuffer in, int count) {
    float[] values = new float[count];
    take(in, count * Float.BYTES).asFloatBuffer().get(values);
    return values;
  }

  private static ByteBuffer take(ByteBuffer in, int bytes) {
    ByteBuffer taken = in.slice(in.position(), bytes);
    in.position(in.position() + bytes);
    return taken;
  }
}
