package dev.boostyard.engine.internal.binning;

import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.matrix.FeatureBlock;
import dev.boostyard.engine.internal.support.Workers;
import java.util.Arrays;
import java.util.List;

/** The values of sparse blocks, transposed once so that each feature's lie together. */
final class SparseValues implements FeatureValues {
  private static final int COLUMNS_PER_TASK = 64;

  private final int[] rowOffsets;
  private final int[] featureOffsets;
  private final long[] byFeature;

  private interface EntryVisitor {
    void visit(int row, int feature, float value);
  }

  SparseValues(Rows rows, int features) {
    rowOffsets = new int[rows.targets().rows() + 1];
    featureOffsets = new int[features + 1];
    List<Rows.Stretch> stretches = rows.stretches();
    for (Rows.Stretch stretch : stretches) {
      visit(
          stretch,
          (row, feature, _) -> {
            rowOffsets[row + 1]++;
            featureOffsets[feature + 1]++;
          });
    }
    accumulate(rowOffsets);
    accumulate(featureOffsets);

    byFeature = new long[featureOffsets[features]];
    int[] next = featureOffsets.clone();
    for (Rows.Stretch stretch : stretches) {
      visit(
          stretch,
          (row, feature, value) ->
              byFeature[next[feature]++] = FloatKeys.pack(FloatKeys.key(value), row));
    }
  }

  @Override
  public int count(int feature) {
    return featureOffsets[feature + 1] - featureOffsets[feature];
  }

  @Override
  public long largestCode(int feature) {
    return Arrays.stream(byFeature, featureOffsets[feature], featureOffsets[feature + 1])
        .map(entry -> FeatureValues.asCode(FloatKeys.value(FloatKeys.keyOf(entry))))
        .max()
        .orElse(0);
  }

  @Override
  public void copyEntries(int feature, long[] entries) {
    System.arraycopy(byFeature, featureOffsets[feature], entries, 0, count(feature));
  }

  /** Bins feature by feature, while its cuts are in the cache, and then transposes back. */
  @Override
  public BinnedRows bin(BinLayout layout, Workers threads) {
    threads.forRanges(
        layout.columns(),
        COLUMNS_PER_TASK,
        (from, to, _) -> {
          for (int column = from; column < to; column++) {
            replaceKeysWithSlots(layout, column);
          }
        });
    int[] slots = new int[byFeature.length];
    int[] next = Arrays.copyOf(rowOffsets, rowOffsets.length - 1);
    for (long entry : byFeature) {
      slots[next[FloatKeys.positionOf(entry)]++] = FloatKeys.keyOf(entry);
    }
    return new BinnedRows.Sparse(layout, rowOffsets, slots);
  }

  private void replaceKeysWithSlots(BinLayout layout, int column) {
    int feature = layout.features()[column];
    for (int i = featureOffsets[feature]; i < featureOffsets[feature + 1]; i++) {
      int bin = layout.binOf(column, FloatKeys.value(FloatKeys.keyOf(byFeature[i])));
      byFeature[i] =
          FloatKeys.pack(layout.firstSlots()[column] + bin, FloatKeys.positionOf(byFeature[i]));
    }
  }

  /** Visits the values that are not missing, row by row. */
  private void visit(Rows.Stretch stretch, EntryVisitor visitor) {
    SparseRows entries = ((FeatureBlock.Sparse) stretch.block()).entries();
    int features = featureOffsets.length - 1;
    for (int row = stretch.from(); row < stretch.to(); row++) {
      for (int entry = entries.offsets()[row]; entry < entries.offsets()[row + 1]; entry++) {
        int feature = entries.features()[entry];
        if (feature < features && !Float.isNaN(entries.values()[entry])) {
          visitor.visit(stretch.offset() + row, feature, entries.values()[entry]);
        }
      }
    }
  }

  private static void accumulate(int[] counts) {
    for (int i = 1; i < counts.length; i++) {
      counts[i] = Math.addExact(counts[i], counts[i - 1]);
    }
  }
}
