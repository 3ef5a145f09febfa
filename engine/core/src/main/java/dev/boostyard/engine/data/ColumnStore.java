package dev.boostyard.engine.data;

import dev.boostyard.engine.internal.support.Disk;
import dev.boostyard.engine.internal.support.HeapLimit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Holds the raw values of a run's tables: in the heap while that leaves room to train, and from
 * then on all of them on disk.
 *
 * <p>A trainer opens one, and makes it {@link #current} while it asks for a table. A table that is
 * put there cannot be read after its training.
 */
public final class ColumnStore {
  private static final ScopedValue<ColumnStore> CURRENT = ScopedValue.newInstance();

  private final HeapLimit limit;
  private final Disk disk;
  private final Runnable onSpill;
  private final List<StoredColumn> columns = new ArrayList<>();
  private long heapBytes;
  private boolean spills;

  // Of the chunks that were read, and not of copies.
  private long rows;
  private long cells;

  /** For the engine's own use. {@code onSpill} runs before the first value goes to disk. */
  public ColumnStore(HeapLimit limit, Disk disk, Runnable onSpill) {
    this.limit = limit;
    this.disk = disk;
    this.onSpill = onSpill;
  }

  /** The store of the trainer for which this thread is loading a table, if it is. */
  public static Optional<ColumnStore> current() {
    return CURRENT.isBound() ? Optional.of(CURRENT.get()) : Optional.empty();
  }

  /** The same rows in the {@link #current} store; without one, in ordinary columns. */
  public static Chunk keepIfLoading(Chunk chunk) {
    StoredColumns columns = StoredColumns.of(chunk.columns());
    if (columns.isInStore()) {
      return chunk;
    }
    List<Column> kept =
        CURRENT.isBound()
            ? CURRENT.get().keep(columns.stored().stream().map(StoredColumn::compact).toList())
            : List.copyOf(columns);
    return new Chunk(chunk.firstRow(), chunk.rows(), kept, chunk.sparse());
  }

  /** Runs {@code read} with this store as the {@link #current} one. */
  public Table load(Supplier<Table> read) {
    return ScopedValue.where(CURRENT, this).call(read::get);
  }

  /** Takes the columns of a chunk that has just been read. */
  public synchronized StoredColumns keep(List<StoredColumn> chunk) {
    count(chunk, 1);
    chunk.forEach(this::keep);
    return listOf(chunk);
  }

  synchronized StoredColumn keep(StoredColumn column) {
    columns.add(column);
    if (spills) {
      column.moveTo(disk);
    } else {
      heapBytes += column.heapBytes();
      spillUnlessRoomFor(HeapLimit.toTrain(rows, cells));
    }
    return column;
  }

  /** A chunk's columns, from among those that have been kept. */
  public StoredColumns listOf(List<StoredColumn> kept) {
    return new StoredColumns(kept, this);
  }

  /** Gives up chunks that were kept, and are to be read again. */
  public synchronized void discard(List<List<StoredColumn>> chunks) {
    Set<StoredColumn> unwanted = new HashSet<>();
    for (List<StoredColumn> chunk : chunks) {
      count(chunk, -1);
      unwanted.addAll(chunk);
    }
    remove(unwanted::contains);
  }

  /** Gives up all columns but these. */
  public synchronized void retain(Collection<StoredColumn> wanted) {
    remove(Predicate.not(new HashSet<>(wanted)::contains));
  }

  /** Moves everything to disk, unless so many more bytes fit the heap beside it. */
  public synchronized void spillUnlessRoomFor(long otherBytes) {
    if (!spills && !limit.holds(heapBytes, otherBytes)) {
      onSpill.run();
      spills = true;
      columns.forEach(column -> column.moveTo(disk));
      heapBytes = 0;
    }
  }

  /** Once values go to disk, the folder for a reader's own file of so many bytes. */
  public synchronized Optional<Path> folderFor(long bytes) {
    return spills ? Optional.of(disk.folderFor(bytes)) : Optional.empty();
  }

  private void count(List<StoredColumn> chunk, int sign) {
    long size = chunk.isEmpty() ? 0 : chunk.getFirst().size();
    rows += sign * size;
    cells += sign * size * chunk.size();
  }

  private void remove(Predicate<StoredColumn> unwanted) {
    for (StoredColumn column : columns) {
      if (unwanted.test(column)) {
        heapBytes -= column.heapBytes();
        column.release();
      }
    }
    columns.removeIf(unwanted);
  }
}
