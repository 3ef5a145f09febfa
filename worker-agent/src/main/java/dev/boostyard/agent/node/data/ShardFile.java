package dev.boostyard.agent.node.data;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.boostyard.agent.pipe.RecordCodec;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.ColumnStore;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.StoredColumn;
import dev.boostyard.engine.data.StoredColumns;
import dev.boostyard.engine.data.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A parsed shard as a file: the number of chunks, then each chunk after its length and checksum.
 * The checksums stand in for syncing, so a file that a crash tore is noticed and parsed again.
 */
final class ShardFile {
  static final int VERSION = 3;

  private static final int FRAME_BYTES = 2 * Integer.BYTES;

  private record CachedChunk(
      long firstRow, int rows, List<Cells> columns, @Nullable SparseRows sparse) {
    static CachedChunk of(Chunk chunk) {
      List<Cells> columns =
          StoredColumns.of(chunk.columns()).stored().stream().map(Cells::of).toList();
      return new CachedChunk(chunk.firstRow(), chunk.rows(), columns, chunk.sparse());
    }

    Chunk toChunk() {
      List<StoredColumn> stored = columns.stream().map(Cells::toColumn).toList();
      return new Chunk(firstRow, rows, StoredColumns.outsideStore(stored), sparse);
    }
  }

  /** Flags and counts take a byte each, as they do in the heap. */
  private sealed interface Cells {
    static Cells of(StoredColumn column) {
      return column.isSmall() ? new Small(column.small()) : new Plain(column.load());
    }

    StoredColumn toColumn();
  }

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Small(byte[] numbers) implements Cells {
    @Override
    public StoredColumn toColumn() {
      return StoredColumn.ofSmall(numbers);
    }
  }

  private record Plain(Column column) implements Cells {
    @Override
    public StoredColumn toColumn() {
      return StoredColumn.of(column);
    }
  }

  private ShardFile() {}

  static long sizeOf(Table shard) {
    return FRAME_BYTES
        + shard.chunks().stream()
            .mapToLong(chunk -> FRAME_BYTES + sizeOf(CachedChunk.of(chunk)))
            .sum();
  }

  private static int sizeOf(CachedChunk chunk) {
    return RecordCodec.sizeOf(chunk, CachedChunk.class);
  }

  /** Writes into a file that exists. */
  static void write(Table shard, Path file) throws IOException {
    try (FileChannel out = FileChannel.open(file, WRITE)) {
      int count = shard.chunks().size();
      ByteBuffer buffer = allocate(FRAME_BYTES);
      writeFully(buffer.putInt(count).putInt(~count), out);
      for (Chunk parsed : shard.chunks()) {
        CachedChunk chunk = CachedChunk.of(parsed);
        int size = sizeOf(chunk);
        buffer = fit(buffer, FRAME_BYTES + size);
        RecordCodec.encode(chunk, CachedChunk.class, buffer.position(FRAME_BYTES));
        buffer.putInt(0, size).putInt(Integer.BYTES, checksum(buffer.slice(FRAME_BYTES, size)));
        writeFully(buffer, out);
      }
    }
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
        chunks.add(
            ColumnStore.keepIfLoading(RecordCodec.decode(CachedChunk.class, buffer).toChunk()));
      }
      return new Table(schema, chunks);
    }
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
