package dev.boostyard.engine.internal.dataset;

import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Column.Categories;
import dev.boostyard.engine.data.Column.Numbers;
import dev.boostyard.engine.data.SparseRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Like a chunk, but of any rows in any order.
 *
 * @param ids each row's number in the whole dataset
 */
record RowBatch(long[] ids, List<Column> columns, @Nullable SparseRows sparse) {
  int rows() {
    return ids.length;
  }

  float[] numbers(int column) {
    return ((Numbers) columns.get(column)).values();
  }

  /** The column as categories, whatever it holds. */
  Categories categories(int column) {
    return Columns.asCategories(columns.get(column));
  }

  /** Copies nothing if every row is kept. */
  RowBatch filter(IntPredicate keep) {
    int[] kept = IntStream.range(0, rows()).filter(keep).toArray();
    return kept.length == rows() ? this : select(kept);
  }

  RowBatch select(int[] rows) {
    return new RowBatch(
        Arrays.stream(rows).mapToLong(row -> ids[row]).toArray(),
        columns.stream().map(column -> Columns.select(column, rows)).toList(),
        sparse == null ? null : Columns.select(sparse, rows));
  }

  /** Joins at least one batch. */
  static RowBatch join(List<RowBatch> batches) {
    RowBatch first = batches.getFirst();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < first.columns.size(); i++) {
      int column = i;
      columns.add(Columns.join(batches.stream().map(batch -> batch.columns.get(column)).toList()));
    }
    return new RowBatch(
        batches.stream().flatMapToLong(batch -> Arrays.stream(batch.ids)).toArray(),
        columns,
        first.sparse == null
            ? null
            : Columns.joinSparse(
                batches.stream().map(batch -> requireNonNull(batch.sparse)).toList()));
  }
}
