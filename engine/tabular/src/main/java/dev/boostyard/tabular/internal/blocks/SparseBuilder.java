package dev.boostyard.tabular.internal.blocks;

import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.tabular.internal.io.MalformedLine;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Collects rows of sparse entries, which may come in any order within a row. */
public final class SparseBuilder {
  private int[] offsets = new int[64];
  private int[] features = new int[256];
  private float[] values = new float[256];
  private int rows;
  private int size;
  private boolean ascends = true;
  private int width;

  public void add(int feature, float value) {
    if (size == features.length) {
      features = Arrays.copyOf(features, 2 * size);
      values = Arrays.copyOf(values, 2 * size);
    }
    ascends &= size == offsets[rows] || feature > features[size - 1];
    features[size] = feature;
    values[size++] = value;
    width = Math.max(width, feature + 1);
  }

  public void endRow(long line) {
    if (!ascends) {
      sortRow(line);
      ascends = true;
    }
    if (++rows == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * rows);
    }
    offsets[rows] = size;
  }

  private void sortRow(long line) {
    Map<Integer, Float> row = new TreeMap<>();
    for (int entry = offsets[rows]; entry < size; entry++) {
      if (row.put(features[entry], values[entry]) != null) {
        throw new MalformedLine(line, "feature %d is given twice".formatted(features[entry]));
      }
    }
    size = offsets[rows];
    row.forEach(this::add);
  }

  /** One more than the highest feature. */
  public int width() {
    return width;
  }

  public SparseRows build() {
    return new SparseRows(
        Arrays.copyOf(offsets, rows + 1),
        Arrays.copyOf(features, size),
        Arrays.copyOf(values, size));
  }

  /** The rows without the features from {@code width} on, which a narrower model cannot use. */
  public static SparseRows below(int width, SparseRows rows) {
    var kept = new SparseBuilder();
    for (int row = 0; row < rows.rows(); row++) {
      for (int entry = rows.offsets()[row]; entry < rows.offsets()[row + 1]; entry++) {
        if (rows.features()[entry] < width) {
          kept.add(rows.features()[entry], rows.values()[entry]);
        }
      }
      kept.endRow(row + 1L);
    }
    return kept.build();
  }
}
