package dev.boostyard.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * A parsed shard as a file: the number of chunks, then each chunk after its length and checksum.
 * The checksums stand in for syncing, so a file that a crash tore is noticed and parsed again.
 */
final class ShardFile {
  static final int VERSION = 1;

  private static final int FRAME_BYTES = 2 * Integer.BYTES;

  private ShardFile() {}

  static long sizeOf(Table shard) {
    return FRAME_BYTES
        + shard.chunks().stream().mapToLong(chunk -> FRAME_BYTES + sizeOf(chunk)).sum();
  }

  private static int sizeOf(Chunk chunk) {
    long words = 3 + (long) chunk.rows() * chunk.columns().size();
    long text = 0;
    for (Column column : chunk.columns()) {
      if (column instanceof Column.Categories categories) {
        words += 1 + categories.names().size();
        text += categories.names().stream().mapToLong(name -> name.getBytes(UTF_8).length).sum();
      }
    }
    SparseRows sparse = chunk.sparse();
    words += sparse == null ? 0 : sparse.offsets().length + 2L * sparse.values().length;
    return Math.toIntExact(words * Integer.BYTES + text);
  }

  /** Writes into a file that exists. */
  static void write(Table shard, Path file) throws IOException {
    try (FileChannel out = FileChannel.open(file, WRITE)) {
      int count = shard.chunks().size();
      ByteBuffer buffer = allocate(FRAME_BYTES);
      writeFully(buffer.putInt(count).putInt(~count), out);
      for (Chunk chunk : shard.chunks()) {
        int size = sizeOf(chunk);
        buffer = fit(buffer, FRAME_BYTES + size);
        put(chunk, buffer.position(FRAME_BYTES));
        buffer.putInt(0, size).putInt(Integer.BYTES, checksum(buffer.slice(FRAME_BYTES, size)));
        writeFully(buffer, out);
      }
    }
  }

  private static void put(Chunk chunk, ByteBuffer out) {
    out.putLong(chunk.firstRow()).putInt(chunk.rows());
    for (Column column : chunk.columns()) {
      switch (column) {
        case Column.Numbers(float[] values) -> put(values, out);
        case Column.Categories(int[] codes, List<String> names) -> {
          put(codes, out);
          out.putInt(names.size());
          for (String name : names) {
            byte[] text = name.getBytes(UTF_8);
            out.putInt(text.length).put(text);
          }
        }
      }
    }
    if (chunk.sparse() instanceof SparseRows(int[] offsets, int[] features, float[] values)) {
      put(offsets, out);
      put(features, out);
      put(values, out);
    }
  }

  private static void put(int[] values, ByteBuffer out) {
    skipWords(values.length, out).asIntBuffer().put(values);
  }

  private static void put(float[] values, ByteBuffer out) {
    skipWords(values.length, out).asFloatBuffer().put(values);
  }

  static Table read(Path file, Schema schema) throws IOException {
    try (FileChannel in = FileChannel.open(file)) {
      ByteBuffer buffer = readFully(allocate(FRAME_BYTES), FRAME_BYTES, in);
      int count = buffer.getInt();
      require(buffer.getInt() == ~count);
      List<Chunk> chunks = new ArrayList<>();
      while (chunks.size() < count) {
        buffer = readFully(buffer, FRAME_BYTES, in);
        int size = buffer.getInt();
        int checksum = buffer.getInt();
        require(size > 0 && size <= in.size() - in.position());
        buffer = readFully(buffer, size, in);
        require(checksum(buffer.slice()) == checksum);
        chunks.add(chunk(buffer, schema));
      }
      return new Table(schema, chunks);
    }
  }

  private static Chunk chunk(ByteBuffer in, Schema schema) {
    long firstRow = in.getLong();
    int rows = in.getInt();
    List<Column> columns = new ArrayList<>();
    for (Field field : schema.fields()) {
      columns.add(
          field.type() == ColumnType.NUMERIC
              ? new Column.Numbers(floats(rows, in))
              : new Column.Categories(ints(rows, in), names(in)));
    }
    if (!schema.isSparse()) {
      return new Chunk(firstRow, rows, columns);
    }
    int[] offsets = ints(rows + 1, in);
    var sparse = new SparseRows(offsets, ints(offsets[rows], in), floats(offsets[rows], in));
    return new Chunk(firstRow, rows, columns, sparse);
  }

  private static List<String> names(ByteBuffer in) {
    List<String> names = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      byte[] text = new byte[in.getInt()];
      in.get(text);
      names.add(new String(text, UTF_8));
    }
    return names;
  }

  private static int[] ints(int count, ByteBuffer in) {
    int[] values = new int[count];
    skipWords(count, in).asIntBuffer().get(values);
    return values;
  }

  private static float[] floats(int count, ByteBuffer in) {
    float[] values = new float[count];
    skipWords(count, in).asFloatBuffer().get(values);
    return values;
  }

  /** Returns the bytes that were skipped. */
  private static ByteBuffer skipWords(int count, ByteBuffer buffer) {
    ByteBuffer words = buffer.slice().order(buffer.order());
    buffer.position(buffer.position() + count * Integer.BYTES);
    return words;
  }

  private static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static ByteBuffer fit(ByteBuffer buffer, int bytes) {
    return (bytes <= buffer.capacity() ? buffer : allocate(bytes + bytes / 4)).clear().limit(bytes);
  }

  private static int checksum(ByteBuffer bytes) {
    var checksum = new CRC32C();
    checksum.update(bytes);
    return (int) checksum.getValue();
  }

  private static void writeFully(ByteBuffer buffer, FileChannel out) throws IOException {
    buffer.flip();
    while (buffer.hasRemaining()) {
      out.write(buffer);
    }
  }

  private static ByteBuffer readFully(ByteBuffer reusable, int bytes, FileChannel in)
      throws IOException {
    ByteBuffer buffer = fit(reusable, bytes);
    while (buffer.hasRemaining()) {
      require(in.read(buffer) >= 0);
    }
    return buffer.flip();
  }

  private static void require(boolean intact) throws IOException {
    if (!intact) {
      throw new IOException("their file is damaged");
    }
  }
}
