package dev.boostyard.engine.internal.explain;

/**
 * The loops of {@link TilePass}, which the JIT turns into SIMD by itself, with no Vector API. It
 * does so only while a loop is short, has no branch, and reads all its doubles at the same index.
 * No lane touches another, so the width of the vectors cannot change a result.
 */
final class LaneLoops {
  private LaneLoops() {}

  static void compare(
      int[] keys, int firstKey, int highestLeft, double[] arrives, double[] right, int rows) {
    for (int row = 0; row < rows; row++) {
      int above = Math.min(Math.max(keys[firstKey + row], highestLeft), highestLeft + 1);
      right[row] = arrives[row] * (above - highestLeft);
    }
  }

  static void lookUp(
      int[] keys, int firstKey, byte[] rightKeys, double[] arrives, double[] right, int rows) {
    for (int row = 0; row < rows; row++) {
      right[row] = arrives[row] * rightKeys[Math.min(keys[firstKey + row], rightKeys.length - 1)];
    }
  }

  static void findGaps(
      double[] arrives,
      double leftShare,
      double rightShare,
      double[][] taken,
      double[][] gaps,
      int rows) {
    double[] left = taken[0];
    double[] right = taken[1];
    double[] leftGaps = gaps[0];
    double[] rightGaps = gaps[1];
    for (int row = 0; row < rows; row++) {
      double both = arrives[row];
      double toRight = right[row];
      left[row] = both - toRight;
      leftGaps[row] = (both - toRight) - leftShare * both;
      rightGaps[row] = toRight - rightShare * both;
    }
  }

  static void descend(
      double[] reach, double share, double known, double[] gaps, double[] childReach, int rows) {
    for (int row = 0; row < rows; row++) {
      childReach[row] = reach[row] * (share + known * gaps[row]);
    }
  }

  static void ascend(
      double[] left,
      double[] right,
      double[][] gaps,
      double leftShare,
      double rightShare,
      double known,
      double weight,
      double[] reach,
      double[] values,
      double[] credits,
      int rows) {
    double[] leftGaps = gaps[0];
    double[] rightGaps = gaps[1];
    for (int row = 0; row < rows; row++) {
      double change = leftGaps[row] * left[row] + rightGaps[row] * right[row];
      double mean = leftShare * left[row] + rightShare * right[row];
      credits[row] += weight * reach[row] * change;
      values[row] = mean + known * change;
    }
  }

  static void move(double[] credits, double[] sums, int rows) {
    for (int row = 0; row < rows; row++) {
      sums[row] += credits[row];
      credits[row] = 0;
    }
  }
}
