package dev.boostyard.tabular.internal.parquet;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.nio.channels.FileChannel.MapMode.READ_ONLY;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.internal.blocks.OrderedTasks;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import dev.boostyard.tabular.internal.io.LocalFile;
import dev.boostyard.tabular.internal.io.RowRange;
import dev.hardwood.HardwoodContext;
import dev.hardwood.InputFile;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowGroupPredicate;
import dev.hardwood.schema.ColumnProjection;
import dev.hardwood.schema.SchemaNode;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An open Parquet file, whose failures say whether the data or its source is at fault. */
public final class ParquetFile implements AutoCloseable {
  /** Takes consecutive rows of the fields asked for. */
  interface BatchConsumer {
    void accept(long firstRow, int rows, List<ParquetCells> columns) throws IOException;
  }

  private static final int LARGEST_HEAP_RANGE = 1 << 18;

  /** About what Hardwood decodes ahead, of a long column with pages of 1 MiB. */
  private static final long BYTES_OF_OPEN_COLUMN = 16 << 20;

  /** How many columns to open together, for work that can take them in turn. */
  public static final int COLUMNS_AT_A_TIME =
      Math.clamp(Runtime.getRuntime().maxMemory() / 4 / BYTES_OF_OPEN_COLUMN, 1, 32);

  /** Held, because a logger that nobody holds forgets its level. */
  private static final Logger HARDWOOD_LOG = Logger.getLogger("dev.hardwood");

  static {
    HARDWOOD_LOG.setLevel(Level.WARNING); // It would greet on standard error.
  }

  private final ByteSource source;
  private final HardwoodContext context;
  private final ParquetFileReader reader;
  private final ParquetMetadata metadata;
  private final Map<String, ChronoUnit> durations;
  private final Queue<MemorySegment> mapped = new ConcurrentLinkedQueue<>();
  private volatile @Nullable Exception sourceFailure;

  ParquetFile(ByteSource source, int threads, ReadSettings options) throws IOException {
    this.source = source;
    context = HardwoodContext.create(threads);
    try {
      reader = decode(() -> ParquetFileReader.open(new Ranges(), context));
      metadata =
          decode(
              () ->
                  ParquetMetadata.of(reader.getFileMetaData().keyValueMetadata(), fields().size()));
      durations = options.countsDurations() ? Map.of() : metadata.durations();
    } catch (IOException | RuntimeException e) {
      context.close();
      throw e;
    }
  }

  ParquetMetadata metadata() {
    return metadata;
  }

  long rows() {
    return groups().stream().mapToLong(RowGroup::numRows).sum();
  }

  long uncompressedBytes() {
    return groups().stream().mapToLong(RowGroup::totalByteSize).sum();
  }

  /** Refuses the rare codecs, whose libraries we do not ship. */
  void checkCodecs() {
    groups().stream()
        .flatMap(group -> group.columns().stream())
        .map(column -> column.metaData().codec())
        .filter(codec -> codec == CompressionCodec.BROTLI || codec == CompressionCodec.LZO)
        .findFirst()
        .ifPresent(
            codec -> {
              throw DATA.error(
                  "%s is compressed with %s; save it with snappy, zstd, gzip or lz4"
                      .formatted(source.name(), codec));
            });
  }

  List<SchemaNode> fields() {
    return reader.getFileSchema().getRootNode().children();
  }

  private List<RowGroup> groups() {
    return reader.getFileMetaData().rowGroups();
  }

  /**
   * Hardwood takes a dot for a step into a nested column, so it cannot pick Sepal.Length by name.
   */
  boolean canPick(List<Integer> fields) {
    return !fields.isEmpty()
        && fields.stream().noneMatch(i -> fields().get(i).name().contains("."));
  }

  /** These rows, cut where row groups end. */
  List<RowRange> groupsWithin(RowRange rows) {
    List<RowRange> ranges = new ArrayList<>();
    long start = 0;
    for (RowGroup group : groups()) {
      RowRange wanted = rows.within(start, group.numRows());
      if (wanted.size() > 0) {
        ranges.add(new RowRange(start + wanted.from(), start + wanted.to()));
      }
      start += group.numRows();
    }
    return ranges;
  }

  /** Hands on the batches that hold any of these rows. */
  void read(List<Integer> fields, RowRange rows, int batchRows, BatchConsumer consumer)
      throws IOException {
    long start = 0;
    for (RowGroup group : groups()) {
      RowRange wanted = rows.within(start, group.numRows());
      if (wanted.size() > 0) {
        long groupStart = start;
        readGroup(
            group,
            fields,
            wanted,
            batchRows,
            (firstRow, count, columns) -> consumer.accept(groupStart + firstRow, count, columns));
      }
      start += group.numRows();
    }
  }

  private void readGroup(
      RowGroup group, List<Integer> fields, RowRange rows, int batchRows, BatchConsumer consumer)
      throws IOException {
    // Hardwood picks the row groups whose middle lies in a range of bytes.
    long from = group.columns().stream().mapToLong(c -> c.chunkStartOffset()).min().orElse(0);
    long size = group.columns().stream().mapToLong(c -> c.metaData().totalCompressedSize()).sum();
    RowGroupPredicate only = RowGroupPredicate.byteRange(from, from + size);
    List<SchemaNode.PrimitiveNode> leaves =
        fields.stream().map(field -> (SchemaNode.PrimitiveNode) fields().get(field)).toList();
    boolean byName = canPick(fields);
    requireRoom(
        group,
        byName
            ? leaves.stream().mapToInt(SchemaNode.PrimitiveNode::columnIndex)
            : IntStream.range(0, group.columns().size()));
    ColumnProjection projection =
        byName
            ? ColumnProjection.columns(leaves.stream().map(SchemaNode::name).toArray(String[]::new))
            : ColumnProjection.all();
    try (ColumnReaders readers =
        decode(
            () ->
                reader.buildColumnReaders(projection).filter(only).batchSize(batchRows).build())) {
      List<ColumnReader> columns =
          leaves.stream()
              .map(
                  leaf ->
                      byName
                          ? readers.getColumnReader(leaf.name())
                          : readers.getColumnReader(leaf.columnIndex()))
              .toList();
      for (long row = 0; row < rows.to(); row += batchRows) {
        int count = (int) Math.min(batchRows, group.numRows() - row);
        List<ParquetCells> cells = decode(() -> next(readers, columns, count));
        if (row + count > rows.from()) {
          consumer.accept(row, count, cells);
        }
      }
    }
    // They would count as this process's memory until a full collection.
    for (MemorySegment range = mapped.poll(); range != null; range = mapped.poll()) {
      range.unload();
    }
  }

  /** Refuses what would exhaust the heap, which in the service would harm every other request. */
  private void requireRoom(RowGroup group, IntStream openColumns) {
    long bytes =
        openColumns
            .mapToLong(column -> group.columns().get(column).metaData().totalUncompressedSize())
            .map(size -> Math.min(2 * Math.max(size, 4 * group.numRows()), BYTES_OF_OPEN_COLUMN))
            .sum();
    if (bytes > Runtime.getRuntime().maxMemory() / 2) {
      throw DATA.error(
          "%s needs a heap of about %d MiB to read so many columns at once; give more memory, or save it with smaller row groups"
              .formatted(source.name(), bytes >> 19));
    }
  }

  private List<ParquetCells> next(ColumnReaders readers, List<ColumnReader> columns, int rows) {
    if (!readers.nextBatch() || readers.getRecordCount() != rows) {
      throw new IllegalStateException("it does not have the rows that its footer promises");
    }
    return columns.stream()
        .map(column -> ParquetCells.of(column, durations.get(column.getColumnSchema().name())))
        .toList();
  }

  private <T> T decode(Callable<T> step) throws IOException {
    try {
      return step.call();
    } catch (Exception e) {
      if (Thread.currentThread().isInterrupted()) {
        throw OrderedTasks.interrupted();
      }
      switch (sourceFailure) {
        case IOException cause -> throw cause;
        case RuntimeException cause -> throw cause;
        case null, default ->
            throw DATA.error(
                "%s cannot be read as Parquet; is it damaged or cut off? (%s)"
                    .formatted(source.name(), e.getMessage()),
                e);
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (context) {
      reader.close();
    }
  }

  private final class Ranges implements InputFile {
    @Override
    public ByteBuffer readRange(long offset, int length) throws IOException {
      Objects.checkFromIndexSize(offset, length, source.size());
      try {
        return fetch(offset, length);
      } catch (IOException | RuntimeException e) {
        sourceFailure = e;
        throw e;
      }
    }

    /** Mapped bytes cost no heap, however large a row group is. */
    private ByteBuffer fetch(long offset, int length) throws IOException {
      if (source instanceof LocalFile local && length > LARGEST_HEAP_RANGE) {
        try (FileChannel file = FileChannel.open(local.path())) {
          return map(file, local.start() + offset, length);
        }
      }
      try (InputStream in =
          length == 0 ? InputStream.nullInputStream() : source.open(offset, length)) {
        if (length <= LARGEST_HEAP_RANGE) {
          byte[] bytes = new byte[length];
          new DataInputStream(in).readFully(bytes);
          return ByteBuffer.wrap(bytes);
        }
        try (FileChannel copy =
            FileChannel.open(Files.createTempFile("boostyard", ""), READ, WRITE, DELETE_ON_CLOSE)) {
          if (in.transferTo(Channels.newOutputStream(copy)) < length) {
            throw new EOFException(source.name() + " ends early");
          }
          return map(copy, 0, length);
        }
      }
    }

    private ByteBuffer map(FileChannel file, long offset, int length) throws IOException {
      MemorySegment range = file.map(READ_ONLY, offset, length, Arena.ofAuto());
      mapped.add(range);
      return range.asByteBuffer();
    }

    @Override
    public long length() {
      return source.size();
    }

    @Override
    public String name() {
      return source.name();
    }

    @Override
    public void open() {}

    @Override
    public void close() {}
  }
}
