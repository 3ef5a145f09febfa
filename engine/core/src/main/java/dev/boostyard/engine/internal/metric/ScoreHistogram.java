package dev.boostyard.engine.internal.metric;

import static dev.boostyard.engine.Collective.Reduction.SUM;

import dev.boostyard.engine.internal.math.PortableMath;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * Stands in for a ranking of all rows where their scores may not leave their nodes. Scores in one
 * bin count as tied. The bins are fixed: 0.001 wide around a margin of 0, and 0.009 around ±8.
 */
public final class ScoreHistogram {
  public static final int BINS = 1 << 13;

  /** Half of the bins lie within this distance of 0. */
  private static final double CORE = 4;

  private final boolean scoresAreProbabilities;
  private final ExecutionContext context;

  ScoreHistogram(Link link, ExecutionContext context) {
    this.scoresAreProbabilities = link == Link.LOGIT || link == Link.SOFTMAX;
    this.context = context;
  }

  /** {@code [amount][bin]}, over the rows of all nodes. The highest scores come first. */
  long[][] sum(float[] scores, IntToLongFunction... amounts) {
    long[] sums = new long[amounts.length * BINS];
    for (int row = 0; row < scores.length; row++) {
      int bin = binOf(scores[row]);
      for (int amount = 0; amount < amounts.length; amount++) {
        sums[amount * BINS + bin] += amounts[amount].applyAsLong(row);
      }
    }
    context.gang().allreduce(sums, SUM);
    long[][] byAmount = new long[amounts.length][];
    Arrays.setAll(byAmount, i -> Arrays.copyOfRange(sums, i * BINS, (i + 1) * BINS));
    return byAmount;
  }

  private int binOf(float score) {
    float finite = scoresAreProbabilities ? logit(score) : Math.clamp(score, -1e9f, 1e9f);
    double squeezed = finite / (Math.abs(finite) + CORE);
    return Math.min((int) ((1 - squeezed) / 2 * BINS), BINS - 1);
  }

  private static float logit(float probability) {
    float inside = Math.clamp(probability, Float.MIN_NORMAL, Math.nextDown(1f));
    return PortableMath.log(inside / (1 - inside));
  }
}
