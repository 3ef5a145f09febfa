package dev.boostyard.engine.internal.objective;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.PortableMath;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;

/**
 * {@code reg:expectileerror}: squared error that weighs the two sides unequally. Each output builds
 * on the one before, so a margin answers for its own output and all later ones.
 */
record ExpectileLoss(float[] alphas, Targets targets, ExecutionContext context)
    implements Objective {
  @Override
  public float[] estimateBaseScore() {
    float mean = Intercepts.means(targets, context)[0];
    float[] scores = new float[alphas.length];
    for (int output = 0; output < alphas.length; output++) {
      var single = new ExpectileLoss(new float[] {alphas[output]}, targets, context);
      float score = Intercepts.step(single, new float[] {mean}, targets, context)[0];
      scores[output] = output == 0 ? score : Math.max(score, scores[output - 1]);
    }
    return scores;
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    float[] labels = targets.labelOf(0);
    context.forRows(
        targets.rows(),
        (from, to, _) -> {
          float[][] predictions = new float[alphas.length][];
          Arrays.setAll(predictions, output -> Arrays.copyOfRange(margins[output], from, to));
          Link.INCREASING.toPredictions(predictions, 0, to - from);
          for (int row = from; row < to; row++) {
            float gradient = 0;
            float hessian = 0;
            for (int output = alphas.length - 1; output >= 0; output--) {
              float residual = predictions[output][row - from] - labels[row];
              float side = residual >= 0 ? 1 - alphas[output] : alphas[output];
              gradient += side * residual;
              hessian += side;
              float chain = output == 0 ? 1 : PortableMath.sigmoid(margins[output][row]);
              into.set(output, row, chain * gradient, chain * chain * hessian, targets.weight(row));
            }
          }
        });
  }
}
