package dev.boostyard.engine.internal.metric;

/** The ROC or the precision-recall curve, traced from the highest score down. */
final class Curve {
  private final boolean precisionRecall;
  private double truePositives;
  private double falsePositives;

  /** Not yet divided by the totals. */
  private double area;

  Curve(boolean precisionRecall) {
    this.precisionRecall = precisionRecall;
  }

  /** Passes one distinct score, given the positive and the negative weight that has it. */
  void advance(double positives, double negatives) {
    area +=
        precisionRecall
            ? precisionIntegral(positives, negatives)
            : negatives * (truePositives + positives / 2);
    truePositives += positives;
    falsePositives += negatives;
  }

  double positives() {
    return truePositives;
  }

  /** NaN unless both classes occur. */
  double area() {
    if (truePositives == 0 || falsePositives == 0) {
      return Double.NaN;
    }
    return area / (precisionRecall ? truePositives : truePositives * falsePositives);
  }

  /** ∫ t / (a·t + b) dt: within a step, false positives grow linearly with the true ones, t. */
  private double precisionIntegral(double positives, double negatives) {
    if (positives == 0) {
      return 0;
    }
    double a = 1 + negatives / positives;
    double b = falsePositives - negatives / positives * truePositives;
    double before = truePositives + falsePositives;
    if (before == 0) {
      return positives / a;
    }
    return (positives - b / a * StrictMath.log1p((positives + negatives) / before)) / a;
  }
}
