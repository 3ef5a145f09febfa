package dev.boostyard.engine;

import static dev.boostyard.engine.ModelCase.flat;

import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;

/** Other forms of a table that has one chunk of numbers. */
final class NumericTables {
  private NumericTables() {}

  static List<float[]> columns(Table table) {
    return table.chunks().getFirst().columns().stream()
        .map(column -> ((Column.Numbers) column).values())
        .toList();
  }

  static float[] row(Table table, int row) {
    List<float[]> columns = columns(table);
    return flat(columns.size(), feature -> new float[] {columns.get(feature)[row]});
  }

  static Table inChunks(Table table, IntSupplier sizes) {
    List<Chunk> chunks = new ArrayList<>();
    for (int from = 0; from < table.rows(); from += chunks.getLast().rows()) {
      int to = (int) Math.min(table.rows(), from + sizes.getAsInt());
      List<Column> pieces = new ArrayList<>();
      for (float[] column : columns(table)) {
        pieces.add(new Column.Numbers(Arrays.copyOfRange(column, from, to)));
      }
      chunks.add(new Chunk(from, to - from, pieces));
    }
    return new Table(table.schema(), chunks);
  }

  /** Each row also gets a feature that the model does not have. */
  static Table sparse(Table table) {
    int width = columns(table).size() + 1;
    int[] offsets = new int[(int) table.rows() + 1];
    int[] features = new int[offsets.length * width];
    float[] values = new float[features.length];
    int count = 0;
    for (int row = 0; row < table.rows(); row++) {
      float[] cells = Arrays.copyOf(row(table, row), width);
      for (int feature = 0; feature < width; feature++) {
        if (!Float.isNaN(cells[feature])) {
          features[count] = feature;
          values[count++] = cells[feature];
        }
      }
      offsets[row + 1] = count;
    }
    var entries =
        new SparseRows(offsets, Arrays.copyOf(features, count), Arrays.copyOf(values, count));
    return Table.builder().sparse(width, entries).build();
  }
}
