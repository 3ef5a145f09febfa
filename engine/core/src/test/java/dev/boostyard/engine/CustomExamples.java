package dev.boostyard.engine;

import java.util.Arrays;

/** A user's own functions, which {@code training_referee.py} has in Python too. */
final class CustomExamples {
  /** Changes if any row, query or weight comes in another place. */
  static final CustomMetric ORDER_OF_ROWS =
      new CustomMetric(
          "order",
          MetricDirection.MAXIMIZE,
          rows ->
              Arrays.deepHashCode(
                  new Object[] {
                    rows.rowNumbers(), rows.queries(), rows.weights(), rows.labels(), rows.margins()
                  }));

  static final CustomMetric LARGEST_ERROR =
      new CustomMetric("largest-error", MetricDirection.MINIMIZE, CustomExamples::largestError);

  private CustomExamples() {}

  static void addTo(TrainingSpec.Builder spec) {
    spec.objective(CustomExamples::fairLoss)
        .metric(LARGEST_ERROR)
        .callback(
            new TrainingCallback() {
              @Override
              public double eta(int iteration, double eta) {
                return eta / (1 + iteration);
              }
            });
  }

  /** It writes over the margins, as users of numpy do. */
  static CustomObjective.Derivatives fairLoss(ScoredRows rows) {
    float[][] gradients = rows.margins();
    float[][] hessians = new float[gradients.length][rows.size()];
    for (int output = 0; output < gradients.length; output++) {
      for (int row = 0; row < rows.size(); row++) {
        float error = error(rows, output, row);
        gradients[output][row] = rows.weights()[row] * error / (1 + Math.abs(error));
        hessians[output][row] = rows.weights()[row] / (1 + Math.abs(error));
      }
    }
    return new CustomObjective.Derivatives(gradients, hessians);
  }

  private static double largestError(ScoredRows rows) {
    double largest = 0;
    for (int output = 0; output < rows.margins().length; output++) {
      for (int row = 0; row < rows.size(); row++) {
        largest = Math.max(largest, Math.abs(error(rows, output, row)));
      }
    }
    return largest;
  }

  private static float error(ScoredRows rows, int output, int row) {
    return rows.margins()[output][row] - rows.labels()[output % rows.labels().length][row];
  }
}
