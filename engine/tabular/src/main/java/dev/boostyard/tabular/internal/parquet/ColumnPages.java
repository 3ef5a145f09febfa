package dev.boostyard.tabular.internal.parquet;

import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.reader.Dictionary;
import dev.hardwood.internal.reader.DictionaryParser;
import dev.hardwood.internal.reader.HardwoodContextImpl;
import dev.hardwood.internal.reader.PageDecoder;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.schema.ColumnSchema;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * The pages of one flat column in one row group. Hardwood decodes each on the thread that first
 * needs it. Its own readers would copy every value again, and keep pages of all columns at once.
 */
final class ColumnPages {
  /** Rows {@code from} to {@code to - 1} of a page. */
  record Slice(Callable<ParquetCells> page, int from, int to) {}

  /**
   * Holds the group's rows {@code start} to {@code end - 1}.
   *
   * @param shared keeps the cells for other batches, and may keep them until a full collection
   */
  private record Page(
      Callable<ParquetCells> cells, Callable<ParquetCells> shared, long start, long end) {}

  private final ColumnSchema schema;
  private final ColumnMetaData chunk;
  private final @Nullable ChronoUnit unit;
  private final HardwoodContextImpl context;
  private final PageDecoder decoder;

  /** Those whose headers have been read, and whose rows have not all been taken. */
  private final Deque<Page> pages = new ArrayDeque<>();

  private MemorySegment unread;
  private long rowsFound;
  private @Nullable Callable<Dictionary> dictionary;

  /** The unit is null unless the column holds durations. */
  ColumnPages(
      ColumnSchema schema,
      ColumnMetaData chunk,
      MemorySegment bytes,
      @Nullable ChronoUnit unit,
      HardwoodContextImpl context) {
    this.schema = schema;
    this.chunk = chunk;
    this.unread = bytes;
    this.unit = unit;
    this.context = context;
    decoder = new PageDecoder(chunk, schema, context.decompressorFactory());
  }

  /** The last end of a page from row {@code least} to {@code most}, or else {@code most}. */
  long endBetween(long least, long most) throws IOException {
    findPages(most);
    return pages.stream()
        .mapToLong(Page::end)
        .filter(end -> end >= least && end <= most)
        .max()
        .orElse(most);
  }

  /** These rows of the group, which follow any that were taken before. */
  Queue<Slice> take(long from, long to) throws IOException {
    findPages(to);
    Queue<Slice> slices = new ArrayDeque<>();
    for (long row = from; row < to; ) {
      Page page = pages.getFirst();
      if (page.end > row) {
        long end = Math.min(to, page.end);
        Callable<ParquetCells> cells =
            row == page.start && end == page.end ? page.cells : page.shared;
        slices.add(new Slice(cells, (int) (row - page.start), (int) (end - page.start)));
        row = end;
      }
      if (page.end <= row) {
        pages.removeFirst();
      }
    }
    return slices;
  }

  private void findPages(long rows) throws IOException {
    while (rowsFound < rows) {
      var in =
          new ThriftCompactReader(
              unread.asSlice(0, Math.min(unread.byteSize(), Integer.MAX_VALUE - 8)).asByteBuffer());
      PageHeader header = PageHeaderReader.read(in);
      long size = in.getBytesRead() + Integer.toUnsignedLong(header.compressedPageSize());
      ByteBuffer bytes = unread.asSlice(0, size).asByteBuffer();
      unread = unread.asSlice(size);
      switch (header.type()) {
        case DATA_PAGE -> addPage(header, bytes, header.dataPageHeader().numValues());
        case DATA_PAGE_V2 -> addPage(header, bytes, header.dataPageHeaderV2().numValues());
        case DICTIONARY_PAGE ->
            dictionary = once(() -> DictionaryParser.parse(bytes, schema, chunk, context));
        case INDEX_PAGE -> {}
      }
    }
  }

  private void addPage(PageHeader header, ByteBuffer bytes, int rows) throws IOException {
    if (rows < 0 || rows > chunk.numValues() - rowsFound) {
      throw new IOException("it does not have the rows that its footer promises");
    }
    Callable<Dictionary> entries = dictionary;
    Callable<ParquetCells> cells =
        () -> decode(header, bytes, entries == null ? null : entries.call());
    pages.add(new Page(cells, once(cells), rowsFound, rowsFound + rows));
    rowsFound += rows;
  }

  private ParquetCells decode(PageHeader header, ByteBuffer bytes, @Nullable Dictionary entries)
      throws IOException {
    int size = header.compressedPageSize();
    byte[] flags =
        unit != null
            ? null
            : new FlagDecoder(schema, context.decompressorFactory().getDecompressor(chunk.codec()))
                .decode(header, bytes.slice(bytes.limit() - size, size), entries);
    return flags == null
        ? ParquetCells.of(schema, decoder.decodePage(bytes, entries), unit)
        : ParquetCells.ofFlags(schema, flags);
  }

  /** The first caller does the work, and others get its result. */
  private static <T> Callable<T> once(Callable<T> work) {
    var task = new FutureTask<>(work);
    return () -> {
      task.run();
      return task.get();
    };
  }
}
