package dev.boostyard.engine.data;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a chunk in a {@link ColumnStore}. {@link #get} may read one from disk, so code
 * that handles a whole table takes them one at a time, and makes new lists with {@link #derive}.
 */
public final class StoredColumns extends AbstractList<Column> implements RandomAccess {
  private final List<StoredColumn> columns;

  /** Null where the list only wraps ordinary columns. */
  private final @Nullable ColumnStore store;

  StoredColumns(List<StoredColumn> columns, @Nullable ColumnStore store) {
    this.columns = List.copyOf(columns);
    this.store = store;
  }

  /**
   * Lets any columns be handled like stored ones. What is derived from others stays in no store.
   */
  public static StoredColumns of(List<Column> columns) {
    return columns instanceof StoredColumns stored
        ? stored
        : outsideStore(columns.stream().map(StoredColumn::of).toList());
  }

  public static StoredColumns outsideStore(List<StoredColumn> columns) {
    return new StoredColumns(columns, null);
  }

  boolean isInStore() {
    return store != null;
  }

  /** The columns' types, for which none is loaded. */
  static List<ColumnType> typesOf(List<Column> columns) {
    return columns instanceof StoredColumns stored
        ? stored.columns.stream().map(StoredColumn::type).toList()
        : columns.stream().map(Column::type).toList();
  }

  /** Whether every column has so many cells. */
  static boolean haveSize(List<Column> columns, int rows) {
    return columns instanceof StoredColumns stored
        ? stored.columns.stream().allMatch(column -> column.size() == rows)
        : columns.stream().allMatch(column -> column.size() == rows);
  }

  @Override
  public Column get(int position) {
    return columns.get(position).load();
  }

  @Override
  public int size() {
    return columns.size();
  }

  @Override
  public StoredColumns subList(int from, int to) {
    return new StoredColumns(columns.subList(from, to), store);
  }

  public StoredColumn stored(int position) {
    return columns.get(position);
  }

  public List<StoredColumn> stored() {
    return columns;
  }

  /** Puts another column in the same store. */
  public StoredColumn keep(Column column) {
    return store == null ? StoredColumn.of(column) : store.keep(StoredColumn.of(column).compact());
  }

  /** Puts these rows of a column of small numbers in the same store. */
  public StoredColumn keepSmall(int position, int[] rows) {
    StoredColumn selected = columns.get(position).selectSmall(rows);
    return store == null ? selected : store.keep(selected);
  }

  /** A list in the same store, of columns that {@link #stored} or {@link #keep} gives. */
  public List<Column> derive(int size, IntFunction<StoredColumn> column) {
    var derived = new StoredColumns(IntStream.range(0, size).mapToObj(column).toList(), store);
    return store == null ? List.copyOf(derived) : derived;
  }
}
