package dev.boostyard.engine.internal.predict;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;

import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.BadCellException.Fault;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.matrix.FeatureColumns;
import dev.boostyard.engine.internal.matrix.FeatureEncoder;
import dev.boostyard.engine.internal.matrix.FeatureEncoder.Unseen;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** A table to predict from, encoded as a model's features. */
public final class Batch {
  /** Rows times trees in one task: a few milliseconds, which repays the start of a thread. */
  private static final int TASK_COST = 1 << 18;

  private static final int MOST_TASK_ROWS = 4096;

  /** Work on rows {@code from} to {@code to - 1} of a chunk whose row 0 is {@code offset}. */
  public interface Task {
    void run(FeatureChunk chunk, int from, int to, int offset);
  }

  private record Range(FeatureChunk chunk, long firstRow, int from, int to, int offset) {}

  private final Table table;
  private final FeatureSet features;
  private final int rows;
  private final List<FeatureChunk> chunks;
  private final List<Unseen> unseen;
  private final FeatureColumns columns;
  private final List<String> doubts;

  /** {@code doubts} are warnings about how the table was read. */
  public Batch(Table table, FeatureSet features, FeatureEncoder encoder, List<String> doubts) {
    this.doubts = doubts;
    this.table = table;
    this.features = features;
    rows = Math.toIntExact(table.rows());
    chunks = table.chunks().stream().map(encoder::encode).toList();
    unseen = encoder.unseen();
    columns = encoder.columns();
  }

  public int rows() {
    return rows;
  }

  /** All rows, in order, with their values checked. */
  public List<FeatureChunk> chunks() {
    forRanges(1, 0, (_, _, _, _) -> {});
    return chunks;
  }

  public void refuseUnseenCategories() {
    if (!unseen.isEmpty()) {
      Unseen first = unseen.getFirst();
      String category = "'" + first.example() + "'";
      throw new BadCellException(
          "",
          first.row(),
          Fault.of(
              "feature",
              columnOf(first.feature()),
              category,
              ", a category that the model was not trained on"));
    }
  }

  public Map<String, Long> unseenCells() {
    Map<String, Long> cells = new LinkedHashMap<>();
    unseen.forEach(feature -> cells.put(feature.feature(), feature.cells()));
    return Collections.unmodifiableMap(cells);
  }

  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(doubts);
    if (columns.takenInOrder()) {
      warnings.add("the model has no feature names, so the columns were taken in their order");
    }
    for (Unseen cells : unseen) {
      warnings.add(
          "feature '%s' has unseen categories, such as '%s', in %d of %d rows; they count as missing"
              .formatted(cells.feature(), cells.example(), cells.cells(), rows));
    }
    return List.copyOf(warnings);
  }

  public static int baseMarginPosition(Schema schema, String column) {
    int position = schema.names().indexOf(column);
    if (position < 0) {
      throw COLUMN.error(
          ("base margin column '%s' is not in the data; add it, or waive the base margin to start"
                  + " from the intercept")
              .formatted(column));
    }
    return position;
  }

  /** Where each row starts, as {@code [output][row]}: at the columns, or else the intercepts. */
  public float[][] baseMargins(List<String> columns, float[] intercepts) {
    float[][] margins = new float[intercepts.length][rows];
    for (int output = 0; output < margins.length; output++) {
      if (columns.isEmpty()) {
        Arrays.fill(margins[output], intercepts[output]);
      } else {
        copyBaseMargins(columns.get(columns.size() == 1 ? 0 : output), margins[output]);
      }
    }
    return margins;
  }

  private void copyBaseMargins(String name, float[] margins) {
    int position = baseMarginPosition(table.schema(), name);
    int next = 0;
    for (Chunk chunk : table.chunks()) {
      if (!(chunk.columns().get(position) instanceof Column.Numbers(float[] values))) {
        throw COLUMN.error("base margin column '%s' is categorical; give numbers".formatted(name));
      }
      for (int row = 0; row < values.length; row++) {
        if (!Float.isFinite(values[row])) {
          String value = Float.isNaN(values[row]) ? Fault.MISSING : "infinite";
          throw new BadCellException(
              "",
              chunk.firstRow() + row,
              Fault.of("base margin", name, value, "; give a finite number"));
        }
        margins[next++] = values[row];
      }
    }
  }

  /**
   * Covers all rows, having checked their values.
   *
   * @param threads the most to use, or 0 for one per processor
   * @param costPerRow in passes through a tree
   */
  public void forRanges(int threads, long costPerRow, Task task) {
    forRanges(threads, costPerRow, Tile.ROWS, task);
  }

  /** The same for a task that works best on multiples of {@code step} rows. */
  public void forRanges(int threads, long costPerRow, int step, Task task) {
    int stretch = Math.clamp(TASK_COST / (costPerRow + 1) / step, 1, MOST_TASK_ROWS / step) * step;
    List<Range> ranges = new ArrayList<>();
    for (int i = 0, offset = 0; i < chunks.size(); offset += chunks.get(i++).rows()) {
      FeatureChunk chunk = chunks.get(i);
      long firstRow = table.chunks().get(i).firstRow();
      for (int from = 0; from < chunk.rows(); from += stretch) {
        ranges.add(
            new Range(chunk, firstRow, from, Math.min(chunk.rows(), from + stretch), offset));
      }
    }
    int useful = Math.ceilDiv(rows, stretch);
    int allowed = threads == 0 && useful > 1 ? Runtime.getRuntime().availableProcessors() : threads;
    Thread caller = Thread.currentThread();
    try (var workers = new ThreadPool(Math.min(useful, allowed))) {
      workers.forEach(
          ranges.size(),
          (index, _) -> {
            if (caller.isInterrupted()) {
              throw new CancellationException("prediction was interrupted");
            }
            Range range = ranges.get(index);
            refuseInfinity(range);
            task.run(range.chunk, range.from, range.to, range.offset);
          });
    }
  }

  private void refuseInfinity(Range range) {
    switch (range.chunk) {
      case FeatureChunk.Dense(int _, float[][] columns) -> {
        for (int feature = 0; feature < columns.length; feature++) {
          for (int row = range.from; row < range.to; row++) {
            refuseInfinity(columns[feature][row], feature, range.firstRow + row);
          }
        }
      }
      case FeatureChunk.Sparse(SparseRows entries) -> {
        for (int row = range.from; row < range.to; row++) {
          for (int entry = entries.offsets()[row]; entry < entries.offsets()[row + 1]; entry++) {
            if (entries.features()[entry] < features.count()) {
              refuseInfinity(
                  entries.values()[entry], entries.features()[entry], range.firstRow + row);
            }
          }
        }
      }
    }
  }

  private void refuseInfinity(float value, int feature, long row) {
    if (Float.isInfinite(value)) {
      String column = columnOf(features.name(feature));
      throw new BadCellException(
          "",
          row,
          Fault.of("feature", column, String.valueOf(value), FeatureEncoder.MUST_BE_FINITE));
    }
  }

  /** A feature without a name may stand in a column that has one. */
  private String columnOf(String feature) {
    return columns.takenInOrder()
        ? table.schema().names().get(columns.positions()[Integer.parseInt(feature.substring(1))])
        : feature;
  }
}
