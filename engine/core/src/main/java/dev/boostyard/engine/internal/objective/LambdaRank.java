package dev.boostyard.engine.internal.objective;

import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_NORMALIZATION;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_NUM_PAIR_PER_SAMPLE;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_SCORE_NORMALIZATION;
import static dev.boostyard.engine.internal.params.ParameterTable.NDCG_EXP_GAIN;
import static dev.boostyard.engine.internal.params.ParameterTable.SEED;
import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.BatchMath;
import dev.boostyard.engine.internal.math.ExactSum;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.math.PortableMath;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.params.ObjectiveSettings;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;

/**
 * The ranking objectives: a logistic loss on pairs of rows of one query, each pair weighted by what
 * swapping it would do to the metric. A query lies whole on one node.
 */
final class LambdaRank implements Objective {
  private final ObjectiveKind kind;
  private final boolean topRows;
  private final int pairs;
  private final boolean normalizesQueries;
  private final boolean normalizesScores;
  private final boolean exponentialGain;
  private final Randomness random;
  private final Targets targets;
  private final int[] queries;
  private final ExecutionContext context;
  private final double meanQueryWeight;
  private final double[] idealGains;

  LambdaRank(Settings settings, Targets targets, ExecutionContext context) {
    this.kind = settings.objective();
    this.topRows = ObjectiveSettings.pairsTopRows(settings);
    this.pairs = settings.get(LAMBDARANK_NUM_PAIR_PER_SAMPLE);
    this.normalizesQueries = settings.get(LAMBDARANK_NORMALIZATION);
    this.normalizesScores = settings.get(LAMBDARANK_SCORE_NORMALIZATION);
    this.exponentialGain = settings.get(NDCG_EXP_GAIN);
    this.random = Randomness.of(settings.get(SEED)).split(Randomness.Purpose.PAIRS);
    this.targets = targets;
    this.queries = requireNonNull(targets.queries());
    this.context = context;
    ExactSum.Terms weights =
        (from, to, sums) -> {
          for (int query = from; query < to; query++) {
            sums[0].add(targets.weight(queries[query]));
          }
        };
    int count = queries.length - 1;
    this.meanQueryWeight =
        ExactSum.overRows(context, count, 1, weights)[0] / (double) context.sum(count);
    this.idealGains =
        Query.idealGains(
            targets.labelOf(0), queries, topRows ? pairs : Integer.MAX_VALUE, exponentialGain);
  }

  @Override
  public float[] estimateBaseScore() {
    return Intercepts.stepFromZero(this, Link.IDENTITY, targets, context);
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    context
        .threads()
        .forRanges(
            queries.length - 1,
            Query.QUERIES_PER_TASK,
            (from, to, _) -> {
              var batch = new Batch();
              for (int i = from; i < to; i++) {
                var query = Query.rank(targets.labelOf(0), margins[0], queries[i], queries[i + 1]);
                var pairing = new Pairing(query, idealGains[i], batch);
                if (topRows) {
                  pairing.pairTopRows();
                } else {
                  pairing.pairAtRandom(random.split(round));
                }
                pairing.writeTo(into, targets.weight(queries[i]) / meanQueryWeight);
              }
            });
  }

  /** Pairs of ranks that wait to be added, in order. */
  private static final class Batch {
    static final int SIZE = 512;

    final int[] uppers = new int[SIZE];
    final int[] lowers = new int[SIZE];
    final double[] weights = new double[SIZE];

    /** Against the better row's ranking first; until their exponential is taken, as logarithms. */
    final float[] odds = new float[SIZE];
  }

  /** One query's derivatives, by rank, while its pairs are added up. */
  private final class Pairing {
    private final Query query;
    private final SwapEffect effect;
    private final boolean dividesByGap;
    private final float[] gradients;
    private final float[] hessians;
    private final int[] labelKeys;
    private final Batch batch;
    private int count;
    private double pull;

    Pairing(Query query, double idealGain, Batch batch) {
      this.query = query;
      this.batch = batch;
      this.labelKeys = new int[query.size()];
      for (int rank = 0; rank < labelKeys.length; rank++) {
        labelKeys[rank] = FloatKeys.key(query.labels()[rank]);
      }
      this.effect =
          switch (kind) {
            case RANK_NDCG -> SwapEffect.onNdcg(query, idealGain, exponentialGain);
            case RANK_MAP -> SwapEffect.onAveragePrecision(query);
            default -> (_, _) -> 1;
          };
      this.dividesByGap = normalizesScores && query.scores()[0] != query.scores()[query.size() - 1];
      this.gradients = new float[query.size()];
      this.hessians = new float[query.size()];
    }

    void pairTopRows() {
      for (int upper = 0; upper < Math.min(pairs, query.size()); upper++) {
        for (int lower = upper + 1; lower < query.size(); lower++) {
          add(upper, lower);
        }
      }
    }

    /** Draws each row's partners from the rows with another label. */
    void pairAtRandom(Randomness inRound) {
      Query byLabel = query.ideal();
      for (int start = 0, end = 0; start < query.size(); start = end) {
        while (end < query.size() && byLabel.labels()[end] == byLabel.labels()[start]) {
          end++;
        }
        int others = query.size() - (end - start);
        for (int i = start; i < end && others > 0; i++) {
          int rank = byLabel.rows()[i];
          Randomness forRow = inRound.split(targets.ids()[query.rows()[rank]]);
          for (int pair = 0; pair < pairs; pair++) {
            int drawn = forRow.below(others, pair);
            int partner = byLabel.rows()[drawn < start ? drawn : drawn + (end - start)];
            add(Math.min(rank, partner), Math.max(rank, partner));
          }
        }
      }
    }

    /** Drops a pair of equal labels without a branch, which would often be mispredicted. */
    private void add(int upper, int lower) {
      batch.uppers[count] = upper;
      batch.lowers[count] = lower;
      int differing = labelKeys[upper] ^ labelKeys[lower];
      count += (differing | -differing) >>> 31;
      if (count == Batch.SIZE) {
        flush();
      }
    }

    /** Each step is a loop of its own, so that the processor works on many pairs at once. */
    private void flush() {
      weigh();
      BatchMath.exp(batch.odds, 0, count);
      accumulate();
      count = 0;
    }

    /** Leaves the better row of each pair in {@code uppers}, and the worse in {@code lowers}. */
    private void weigh() {
      float[] scores = query.scores();
      for (int i = 0; i < count; i++) {
        int upper = batch.uppers[i];
        int lower = batch.lowers[i];
        int swap = (upper ^ lower) & (int) (((long) labelKeys[upper] - labelKeys[lower]) >> 63);
        float gap = scores[upper ^ swap] - scores[lower ^ swap];
        batch.weights[i] = effect.of(upper, lower) / (dividesByGap ? Math.abs(gap) + 0.01 : 1);
        batch.odds[i] = -gap;
        batch.uppers[i] = upper ^ swap;
        batch.lowers[i] = lower ^ swap;
      }
    }

    private void accumulate() {
      for (int i = 0; i < count; i++) {
        double ordered = 1 / (batch.odds[i] + 1);
        double weight = batch.weights[i];
        float gradient = (float) ((ordered - 1) * weight);
        float hessian =
            (float) (Math.max(ordered * (1 - ordered), Gradients.LEAST_HESSIAN) * weight * 2);
        gradients[batch.uppers[i]] += gradient;
        gradients[batch.lowers[i]] -= gradient;
        hessians[batch.uppers[i]] += hessian;
        hessians[batch.lowers[i]] += hessian;
        pull -= 2.0 * gradient;
      }
    }

    void writeTo(Gradients into, double weight) {
      flush();
      float damping = 1;
      if (normalizesQueries && !topRows) {
        damping = 1f / pairs;
      } else if (normalizesQueries && pull > 0) {
        damping = (float) (PortableMath.log(1 + pull) * PortableMath.LOG2_E / pull);
      }
      for (int rank = 0; rank < query.size(); rank++) {
        into.set(
            0,
            query.rows()[rank],
            gradients[rank] * damping,
            hessians[rank] * damping,
            (float) weight);
      }
    }
  }
}
