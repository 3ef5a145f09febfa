package dev.boostyard.engine.internal.objective;

import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_NORMALIZATION;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_NUM_PAIR_PER_SAMPLE;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_SCORE_NORMALIZATION;
import static dev.boostyard.engine.internal.params.ParameterTable.NDCG_EXP_GAIN;
import static dev.boostyard.engine.internal.params.ParameterTable.SEED;
import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.ExactSum;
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
              for (int i = from; i < to; i++) {
                var query = Query.rank(targets.labelOf(0), margins[0], queries[i], queries[i + 1]);
                var pairing = new Pairing(query);
                if (topRows) {
                  pairing.pairTopRows();
                } else {
                  pairing.pairAtRandom(random.split(round));
                }
                pairing.writeTo(into, targets.weight(queries[i]) / meanQueryWeight);
              }
            });
  }

  /** One query's derivatives, by rank, while its pairs are added up. */
  private final class Pairing {
    private final Query query;
    private final SwapEffect effect;
    private final boolean dividesByGap;
    private final float[] gradients;
    private final float[] hessians;
    private double pull;

    Pairing(Query query) {
      this.query = query;
      this.effect =
          switch (kind) {
            case RANK_NDCG ->
                SwapEffect.onNdcg(query, topRows ? pairs : query.size(), exponentialGain);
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

    private void add(int upper, int lower) {
      float[] labels = query.labels();
      if (labels[upper] == labels[lower]) {
        return;
      }
      int better = labels[upper] > labels[lower] ? upper : lower;
      int worse = upper + lower - better;
      float gap = query.scores()[better] - query.scores()[worse];
      double weight = effect.of(upper, lower) / (dividesByGap ? Math.abs(gap) + 0.01 : 1);
      double ordered = PortableMath.sigmoid(gap);
      float gradient = (float) ((ordered - 1) * weight);
      float hessian =
          (float) (Math.max(ordered * (1 - ordered), Gradients.LEAST_HESSIAN) * weight * 2);
      gradients[better] += gradient;
      gradients[worse] -= gradient;
      hessians[better] += hessian;
      hessians[worse] += hessian;
      pull -= 2.0 * gradient;
    }

    void writeTo(Gradients into, double weight) {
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
