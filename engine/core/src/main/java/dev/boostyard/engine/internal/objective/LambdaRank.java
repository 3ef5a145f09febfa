package dev.boostyard.engine.internal.objective;

import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_BIAS_NORM;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_NORMALIZATION;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_NUM_PAIR_PER_SAMPLE;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_SCORE_NORMALIZATION;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_UNBIASED;
import static dev.boostyard.engine.internal.params.ParameterTable.NDCG_EXP_GAIN;
import static dev.boostyard.engine.internal.params.ParameterTable.SEED;
import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.math.ExactSum;
import dev.boostyard.engine.internal.math.FloatKeys;
import dev.boostyard.engine.internal.math.PortableMath;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.model.PositionBias;
import dev.boostyard.engine.internal.params.ObjectiveSettings;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The ranking objectives: a logistic loss on pairs of rows of one query, each pair weighted by what
 * swapping it would do to the metric. A query lies whole on one node.
 */
final class LambdaRank implements Objective {
  /** For how many positions the {@code mean} method estimates a bias. */
  private static final int BIASED_POSITIONS = 32;

  private final ObjectiveKind kind;
  private final boolean topRows;
  private final int pairs;
  private final boolean normalizesQueries;
  private final boolean normalizesScores;
  private final boolean exponentialGain;
  private final Randomness random;
  private final Targets targets;
  private final int[] queries;
  private final Ranker ranker;
  private final ExecutionContext context;
  private final double meanQueryWeight;
  private final double[] idealGains;
  private final boolean isUnbiased;
  private final double biasNorm;

  /** Of no position, unless {@code lambdarank_unbiased} is set. */
  private PositionBias bias = PositionBias.NONE;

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
    this.ranker = new Ranker(targets.labelOf(0), queries);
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
    this.isUnbiased = settings.get(LAMBDARANK_UNBIASED);
    this.biasNorm = settings.get(LAMBDARANK_BIAS_NORM);
    if (isUnbiased) {
      int longest = IntStream.range(0, count).map(i -> queries[i + 1] - queries[i]).max().orElse(0);
      long positions = context.gang().allreduce(longest, Collective.Reduction.MAX);
      bias = bias.resized((int) Math.min(positions, topRows ? pairs : BIASED_POSITIONS));
    }
  }

  @Override
  public float[] estimateBaseScore() {
    return Intercepts.stepFromZero(this, Link.IDENTITY, targets, context);
  }

  @Override
  public Optional<PositionBias> positionBias() {
    return isUnbiased ? Optional.of(bias) : Optional.empty();
  }

  @Override
  public void resumeFrom(PositionBias saved) {
    bias = saved.resized(bias.positions());
  }

  @Override
  public void differentiate(int round, float[][] margins, Gradients into) {
    int count = queries.length - 1;
    ExactSum.Terms terms =
        (from, to, losses) -> {
          PairBatch batch = PairBatch.ofThread();
          for (int i = from; i < to; i++) {
            var pairing = new Pairing(ranker.rank(i, margins[0]), queries[i], idealGains[i], batch);
            if (topRows) {
              pairing.pairTopRows();
            } else {
              pairing.pairAtRandom(random.split(round));
            }
            pairing.writeTo(into, targets.weight(queries[i]) / meanQueryWeight);
            for (int sum = 0; sum < losses.length; sum++) {
              losses[sum].add(pairing.losses[sum]);
            }
          }
        };
    if (isUnbiased) {
      bias =
          bias.next(
              ExactSum.overItems(
                  context, count, Query.QUERIES_PER_TASK, 2 * bias.positions(), terms),
              biasNorm);
    } else {
      context
          .threads()
          .forRanges(
              count, Query.QUERIES_PER_TASK, (from, to, _) -> terms.add(from, to, new ExactSum[0]));
    }
  }

  /** One query's derivatives, by rank, while its pairs are added up. */
  private final class Pairing {
    private final Query query;
    private final SwapEffect effect;
    private final boolean dividesByGap;
    private final float[] gradients;
    private final float[] hessians;
    private final int[] labelKeys;
    private final PairBatch batch;
    private final int firstRow;

    /** See {@link PositionBias#addLoss}. */
    private final double[] losses = new double[2 * bias.positions()];

    private int count;
    private double pull;

    Pairing(Query query, int firstRow, double idealGain, PairBatch batch) {
      this.firstRow = firstRow;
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
            default -> SwapEffect.ONE;
          };
      this.dividesByGap = normalizesScores && query.scores()[0] != query.scores()[query.size() - 1];
      this.gradients = new float[query.size()];
      this.hessians = new float[query.size()];
    }

    void pairTopRows() {
      for (int upper = 0; upper < Math.min(pairs, query.size()); upper++) {
        for (int from = upper + 1, to; from < query.size(); from = to) {
          to = Math.min(query.size(), from + PairBatch.SIZE - count);
          add(upper, from, to);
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
            int lower = Math.max(rank, partner);
            add(Math.min(rank, partner), lower, lower + 1);
          }
        }
      }
    }

    /**
     * Pairs a rank with lower ones, for which the batch has room. It drops equal labels without a
     * branch, which would often be mispredicted.
     */
    private void add(int upper, int from, int to) {
      int next = count;
      for (int lower = from; lower < to; lower++) {
        batch.uppers[next] = upper;
        batch.lowers[next] = lower;
        int differing = labelKeys[upper] ^ labelKeys[lower];
        next += (differing | -differing) >>> 31;
      }
      count = next;
      if (count == PairBatch.SIZE) {
        flush();
      }
    }

    private void flush() {
      batch.differentiate(count, query.scores(), labelKeys, effect, dividesByGap);
      if (isUnbiased) {
        removeBias();
      }
      pull = batch.addTo(gradients, hessians, count, pull);
      count = 0;
    }

    private void removeBias() {
      for (int i = 0; i < count; i++) {
        int better = query.rows()[batch.better(i)] - firstRow;
        int worse = query.rows()[batch.worse(i)] - firstRow;
        if (Math.max(better, worse) < bias.positions()) {
          bias.addLoss(better, worse, batch.loss(i), losses);
          double divisor = bias.divisor(better, worse);
          batch.gradients[i] = (float) (batch.gradients[i] / divisor);
          batch.hessians[i] = (float) (batch.hessians[i] / divisor);
        }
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
