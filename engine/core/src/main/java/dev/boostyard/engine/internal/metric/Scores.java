package dev.boostyard.engine.internal.metric;

import java.util.List;

/** The mean and standard deviation of some folds' scores; NaN if there are none. */
public record Scores(double mean, double spread) {

  public static Scores of(List<Double> values) {
    double sum = 0;
    for (double value : values) {
      sum += value;
    }
    double mean = sum / values.size();
    double squares = 0;
    for (double value : values) {
      squares += (value - mean) * (value - mean);
    }
    return new Scores(mean, Math.sqrt(squares / values.size()));
  }
}
