package dev.boostyard.engine.internal.model;

import dev.boostyard.engine.internal.math.BatchMath;
import dev.boostyard.engine.internal.math.PortableMath;
import java.util.Arrays;

/**
 * How an objective turns margins into predictions, and a stored {@code base_score} into margins.
 */
public enum Link {
  IDENTITY,
  LOGIT,
  LOG,
  /** 1 for a positive margin, else 0. */
  STEP,
  SOFTMAX,
  /** Quantiles: the outputs in ascending order, so that they never cross. */
  SORTED,
  /** Expectiles: each output exceeds the one before by the softplus of its margin. */
  INCREASING;

  private static final float SMALLEST_GAP = 1e-6f;

  /** Turns rows {@code from} to {@code to - 1} of {@code values[output][row]} in place. */
  public void toPredictions(float[][] values, int from, int to) {
    switch (this) {
      case IDENTITY -> {}
      case LOGIT -> {
        for (float[] output : values) {
          BatchMath.sigmoid(output, from, to, output);
        }
      }
      case LOG -> Arrays.stream(values).forEach(output -> BatchMath.exp(output, from, to));
      case STEP -> Arrays.stream(values).forEach(output -> step(output, from, to));
      case SOFTMAX -> BatchMath.softmax(values, from, to);
      case SORTED -> sort(values, from, to);
      case INCREASING -> {
        for (int output = 1; output < values.length; output++) {
          for (int row = from; row < to; row++) {
            float gap = SMALLEST_GAP + PortableMath.softplus(values[output][row]);
            values[output][row] = values[output - 1][row] + gap;
          }
        }
      }
    }
  }

  /** The margins that boosting starts from, one per output. */
  public float[] toMargins(float[] baseScore) {
    float[] margins = baseScore.clone();
    for (int output = 0; output < margins.length; output++) {
      float score = baseScore[output];
      margins[output] =
          switch (this) {
            case LOGIT -> -PortableMath.log(1 / Math.clamp(score, 1e-6f, 1 - 1e-6f) - 1);
            case LOG -> PortableMath.log(score);
            case INCREASING ->
                output == 0 ? score : inverseSoftplus(score - baseScore[output - 1] - SMALLEST_GAP);
            case IDENTITY, STEP, SOFTMAX, SORTED -> score;
          };
    }
    return margins;
  }

  private static void step(float[] values, int from, int to) {
    for (int row = from; row < to; row++) {
      values[row] = values[row] > 0 ? 1 : 0;
    }
  }

  private static void sort(float[][] values, int from, int to) {
    float[] sorted = new float[values.length];
    for (int row = from; row < to; row++) {
      for (int output = 0; output < values.length; output++) {
        sorted[output] = values[output][row];
      }
      Arrays.sort(sorted);
      for (int output = 0; output < values.length; output++) {
        values[output][row] = sorted[output];
      }
    }
  }

  private static float inverseSoftplus(float gap) {
    float positive = Math.max(gap, SMALLEST_GAP);
    return positive + PortableMath.log((float) -StrictMath.expm1(-positive));
  }
}
