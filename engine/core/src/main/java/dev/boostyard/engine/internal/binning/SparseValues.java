package dev.boostyard.engine.internal.binning;

import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.matrix.FeatureBlock;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The values of sparse blocks, with a transposed copy in which each feature's lie together. */
final class SparseValues implements FeatureValues {
  /** Each thread that transposes needs a counter for every feature. */
  private static final int MOST_COUNTERS = 1 << 24;

  private final List<Rows.Stretch> stretches;
  private final int features;
  private final int[] rowOffsets;
  private final int[] featureOffsets;
  private int[] keysByFeature;

  /** Only weights need them. */
  private int @Nullable [] rowsByFeature;

  SparseValues(Rows rows, int features, ThreadPool threads) {
    this.stretches = rows.stretches();
    this.features = features;
    rowOffsets = new int[rows.targets().rows() + 1];
    featureOffsets = new int[features + 1];
    int[][] next =
        new int[Math.clamp(MOST_COUNTERS / (features + 1), 1, threads.count())][features];
    inParts(next.length, threads, (stretch, part) -> count(stretch, next[part]));
    for (int row = 1; row < rowOffsets.length; row++) {
      rowOffsets[row] = Math.addExact(rowOffsets[row], rowOffsets[row - 1]);
    }
    for (int feature = 0, start = 0; feature < features; feature++) {
      for (int[] ofPart : next) {
        int count = ofPart[feature];
        ofPart[feature] = start;
        start += count;
      }
      featureOffsets[feature + 1] = start;
    }
    keysByFeature = new int[featureOffsets[features]];
    rowsByFeature = rows.targets().weights() == null ? null : new int[keysByFeature.length];
    inParts(next.length, threads, (stretch, part) -> transpose(stretch, next[part]));
  }

  @Override
  public int count(int feature) {
    return featureOffsets[feature + 1] - featureOffsets[feature];
  }

  @Override
  public long largestCode(int feature) {
    return Arrays.stream(keysByFeature, featureOffsets[feature], featureOffsets[feature + 1])
        .mapToLong(key -> FeatureValues.asCode(FloatKeys.value(key)))
        .max()
        .orElse(0);
  }

  @Override
  public void copy(int feature, int[] keys, int @Nullable [] rows) {
    System.arraycopy(keysByFeature, featureOffsets[feature], keys, 0, count(feature));
    if (rows != null && rowsByFeature != null) {
      System.arraycopy(rowsByFeature, featureOffsets[feature], rows, 0, count(feature));
    }
  }

  @Override
  public BinnedRows bin(BinLayout layout, ThreadPool threads) {
    int[] columnOf = new int[features];
    for (int column = 0; column < layout.columns(); column++) {
      columnOf[layout.features()[column]] = column;
    }
    int[] slots = keysByFeature; // It has just the right length, and has served.
    keysByFeature = new int[0];
    rowsByFeature = null;
    threads.forEach(stretches.size(), (i, _) -> bin(stretches.get(i), layout, columnOf, slots));
    return new BinnedRows.Sparse(layout, rowOffsets, slots);
  }

  private void bin(Rows.Stretch stretch, BinLayout layout, int[] columnOf, int[] slots) {
    SparseRows entries = entriesOf(stretch);
    int at = rowOffsets[stretch.offset() + stretch.from()];
    int end = entries.offsets()[stretch.to()];
    for (int entry = entries.offsets()[stretch.from()]; entry < end; entry++) {
      if (isPresent(entries, entry)) {
        int column = columnOf[entries.features()[entry]];
        slots[at++] = layout.firstSlots()[column] + layout.binOf(column, entries.values()[entry]);
      }
    }
  }

  /** Gives each part a run of stretches, in order. */
  private void inParts(int parts, ThreadPool threads, ObjIntConsumer<Rows.Stretch> task) {
    long size = stretches.size();
    threads.forEach(
        parts,
        (part, _) ->
            stretches
                .subList((int) (size * part / parts), (int) (size * (part + 1) / parts))
                .forEach(stretch -> task.accept(stretch, part)));
  }

  private void count(Rows.Stretch stretch, int[] byFeature) {
    SparseRows entries = entriesOf(stretch);
    for (int row = stretch.from(); row < stretch.to(); row++) {
      int present = 0;
      for (int entry = entries.offsets()[row]; entry < entries.offsets()[row + 1]; entry++) {
        if (isPresent(entries, entry)) {
          byFeature[entries.features()[entry]]++;
          present++;
        }
      }
      rowOffsets[stretch.offset() + row + 1] = present;
    }
  }

  private void transpose(Rows.Stretch stretch, int[] next) {
    SparseRows entries = entriesOf(stretch);
    for (int row = stretch.from(); row < stretch.to(); row++) {
      for (int entry = entries.offsets()[row]; entry < entries.offsets()[row + 1]; entry++) {
        if (isPresent(entries, entry)) {
          int at = next[entries.features()[entry]]++;
          keysByFeature[at] = FloatKeys.key(entries.values()[entry]);
          if (rowsByFeature != null) {
            rowsByFeature[at] = stretch.offset() + row;
          }
        }
      }
    }
  }

  private boolean isPresent(SparseRows entries, int entry) {
    return entries.features()[entry] < features && !Float.isNaN(entries.values()[entry]);
  }

  private static SparseRows entriesOf(Rows.Stretch stretch) {
    return ((FeatureBlock.Sparse) stretch.block()).entries();
  }
}
