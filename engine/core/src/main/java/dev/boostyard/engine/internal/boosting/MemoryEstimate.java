package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.internal.params.ParameterTable.MAX_BIN;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_DEPTH;

import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.binning.Quads;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.HeapLimit;
import dev.boostyard.engine.internal.tree.HistogramPool;

/** The sizes of a node's large arrays. */
public final class MemoryEstimate {
  /** The program, reading buffers, and the sorted values of the features being cut. */
  public static final long FIXED = 128L << 20;

  /** A row's number, its place in the row list, and its fixed-point gradient and hessian. */
  private static final int PER_ROW = 2 * Long.BYTES + Integer.BYTES + HistogramLayout.SLOT_BYTES;

  /** A margin, a prediction, a gradient and a hessian. */
  private static final int PER_OUTPUT = 4 * Float.BYTES;

  /** A sparse entry as transposed to find cuts, and later as binned by row and by column group. */
  private static final int PER_ENTRY = Long.BYTES + Integer.BYTES;

  /** A row's number, its place among all rows, its label and its weight. */
  private static final int PER_FOLD = Long.BYTES + Integer.BYTES + 2 * Float.BYTES;

  /** A margin, its copy for the objective or the metric, and a prediction. */
  private static final int PER_FOLD_OUTPUT = 3 * Float.BYTES;

  /** Of a feature that has an entry. */
  private static final int PER_SPARSE_FEATURE = 64;

  /** Dart's two sums. */
  private static final int PER_DART_OUTPUT = 2 * Long.BYTES;

  /** With vector leaves, each output's fixed-point pair, and its sampled gradient and hessian. */
  private static final int PER_LEAF_VALUE = HistogramLayout.SLOT_BYTES + 2 * Float.BYTES;

  private MemoryEstimate() {}

  /** One copy of the values as they were read. */
  public static long ofRawValues(Schema columns, long rows, long entries) {
    return (rows * columns.fields().size() + 2 * entries) * Float.BYTES;
  }

  /** One more device on rows that are binned. */
  static long ofDevice(BinnedDataset data, int leafSize, int depth) {
    return 1
        + (long) data.rows() * (PER_ROW + PER_OUTPUT + forVectorLeaves(leafSize))
        + 2 * data.bins().cells()
        + HistogramPool.mostBytes((long) data.layout().slots() * leafSize, depth);
  }

  /** For each row. Its pairs are held in whole quads. */
  private static long forVectorLeaves(int leafSize) {
    return leafSize == 1 ? 0 : (leafSize + Quads.OUTPUTS - 1L) * PER_LEAF_VALUE;
  }

  /** What dart adds, for so many models at a time. */
  public static long ofDart(int models, int outputs, long rows) {
    return (long) models * outputs * rows * PER_DART_OUTPUT;
  }

  /** What folds add: each one's margins and labels. */
  public static long ofFolds(int folds, int outputs, long rows) {
    return folds * rows * (PER_FOLD + (long) outputs * PER_FOLD_OUTPUT);
  }

  /** What one model's run holds for its rows and for histograms of so many slots. */
  public static long ofRun(Settings settings, int outputs, long rows, long slots) {
    int leafSize = settings.hasVectorLeaves() ? outputs : 1;
    return rows * (PER_ROW + (long) outputs * PER_OUTPUT + forVectorLeaves(leafSize))
        + HistogramPool.mostBytes(slots * leafSize, settings.get(MAX_DEPTH));
  }

  /** The most slots that these rows can have, with {@code entries} sparse entries in all. */
  public static long slotsOf(Settings settings, Schema columns, long rows, long entries) {
    int maxBin = settings.get(MAX_BIN);
    return columns.isSparse()
        ? Math.min(entries, (long) columns.sparseWidth() * maxBin)
        : columns.fields().size() * Math.min(rows, maxBin);
  }

  /** Before they are binned, categories are also held as their codes in the model's dictionary. */
  public static long ofDenseBins(Settings settings, Schema columns, long rows) {
    long bytes = settings.get(MAX_BIN) > 256 ? Character.BYTES : Byte.BYTES;
    long categorical =
        columns.fields().stream().filter(field -> field.type() == ColumnType.CATEGORICAL).count();
    return HeapLimit.ofBins(rows * columns.fields().size() * bytes)
        + rows * categorical * Float.BYTES;
  }

  public static long ofSparseBins(Schema columns, long entries) {
    return entries * PER_ENTRY + Math.min(columns.sparseWidth(), entries) * PER_SPARSE_FEATURE;
  }
}
