package dev.boostyard.engine.data;

/**
 * Sparse features in compressed-row form. Row {@code r} owns entries {@code offsets[r]} up to
 * {@code offsets[r + 1]}, in ascending order of feature. An absent entry is missing, as is NaN; a
 * stored 0 is zero.
 */
public record SparseRows(int[] offsets, int[] features, float[] values) {
  public SparseRows {
    if (offsets.length == 0
        || offsets[0] != 0
        || offsets[offsets.length - 1] != features.length
        || features.length != values.length) {
      throw new IllegalArgumentException("offsets must run from 0 to the number of entries");
    }
    for (int row = 0; row + 1 < offsets.length; row++) {
      if (offsets[row] > offsets[row + 1] || offsets[row + 1] > features.length) {
        throw new IllegalArgumentException("offsets must ascend, but do not at row " + row);
      }
      int previous = -1;
      for (int entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        if (features[entry] <= previous) {
          throw new IllegalArgumentException("features must ascend from 0 within row " + row);
        }
        previous = features[entry];
      }
    }
  }

  public int rows() {
    return offsets.length - 1;
  }
}
