package dev.boostyard.engine.internal.dataset;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.internal.device.RowCount;
import dev.boostyard.engine.internal.math.ExactSum;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Under {@code min_rows}, refuses a set whose metrics or intercept would rest on too few rows. Its
 * weights are held to the rule that {@link RowCount} has for the hessians of a leaf.
 */
record SetSizes(int minRows, ExecutionContext context) {

  void check(TrainingData data) {
    if (minRows == 0) {
      return;
    }
    Targets training = data.training().targets();
    check(BadCellException.describeSet(TrainingSpec.TRAINING_SET), training);
    data.evaluation()
        .forEach((name, rows) -> check(BadCellException.describeSet(name), rows.targets()));
    FoldAssignment folds = data.folds();
    for (int number = 1; folds != null && number <= folds.count(); number++) {
      Fold fold = folds.select(number, training, context);
      check("what fold %s holds out".formatted(number), fold.heldOut().targets());
      check("what fold %s learns from".formatted(number), fold.training().targets());
    }
  }

  /** The message does not say how many there are. */
  void require(long count, String units, String set) {
    if (count < minRows) {
      throw DATA.errorIn(
          "min_rows",
          "%s has fewer %s than min_rows, which is %s; make it larger, or leave it out"
              .formatted(set, units, minRows));
    }
  }

  /** Ranking metrics are means over queries, so there it is queries that count. */
  private void check(String set, Targets targets) {
    int[] queries = targets.queries();
    String units = queries == null ? "rows" : "queries";
    IntStream firstRows =
        queries == null
            ? IntStream.range(0, targets.rows())
            : Arrays.stream(queries, 0, queries.length - 1);
    double[] weights = firstRows.mapToDouble(targets::weight).toArray();
    require(context.sum(weights.length), units, set);
    if (targets.weights() != null && restsOnFew(weights)) {
      throw DATA.errorIn(
          "weight",
          "the weight of %s rests on fewer %s than min_rows, which is %s; use more even weights"
              .formatted(set, units, minRows));
    }
  }

  private boolean restsOnFew(double[] weights) {
    float heaviest = (float) Arrays.stream(weights).max().orElse(0);
    double least = context.largestPowerOfTwo(heaviest) * RowCount.LEAST_SHARE;
    long counted = context.sum(Arrays.stream(weights).filter(weight -> weight >= least).count());
    double total =
        ExactSum.ofBatches(
            context,
            weights.length,
            (from, to, terms) -> System.arraycopy(weights, from, terms, 0, to - from));
    return context.anywhere((double) heaviest * Math.min(2, minRows) > total) || counted < minRows;
  }
}
