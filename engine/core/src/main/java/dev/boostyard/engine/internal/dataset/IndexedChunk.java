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
 * A chunk of any rows in any order, each of which carries its number.
 *
 * @param ids each row's number in the whole dataset
 */
record IndexedChunk(long[] ids, List<Column> columns, @Nullable SparseRows sparse) {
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
  IndexedChunk filter(IntPredicate keep) {
    int[] kept = IntStream.range(0, rows()).filter(keep).toArray();
    return kept.length == rows() ? this : select(kept);
  }

  IndexedChunk select(int[] rows) {
    return new IndexedChunk(
        Arrays.stream(rows).mapToLong(row -> ids[row]).toArray(),
        columns.stream().map(column -> Columns.select(column, rows)).toList(),
        sparse == null ? null : Columns.select(sparse, rows));
  }

  /** Joins at least one chunk. */
  static IndexedChunk join(List<IndexedChunk> chunks) {
    IndexedChunk first = chunks.getFirst();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < first.columns.size(); i++) {
      int column = i;
      columns.add(Columns.join(chunks.stream().map(chunk -> chunk.columns.get(column)).toList()));
    }
    return new IndexedChunk(
        chunks.stream().flatMapToLong(chunk -> Arrays.stream(chunk.ids)).toArray(),
        columns,
        first.sparse == null
            ? null
            : Columns.joinSparse(
                chunks.stream().map(chunk -> requireNonNull(chunk.sparse)).toList()));
  }
}
