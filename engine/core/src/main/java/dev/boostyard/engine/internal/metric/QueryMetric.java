package dev.boostyard.engine.internal.metric;

import static dev.boostyard.engine.internal.params.ParameterTable.NDCG_EXP_GAIN;

import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.dataset.WholeSet;
import dev.boostyard.engine.internal.math.ExactSum;
import dev.boostyard.engine.internal.objective.Query;
import dev.boostyard.engine.internal.objective.Ranker;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;

/**
 * The weighted mean of a score per query. A query whose score is NaN does not count.
 *
 * @param queries where each query's rows start, and where the last one's end
 */
record QueryMetric(
    Score score, int[] queries, Ranker ranker, Targets targets, ExecutionContext context)
    implements Metric {
  /** XGBoost cuts a ranking here when the metric has no {@code @}. */
  private static final int DEFAULT_TOP = 32;

  /** Scores the query that has this number among the node's. */
  interface Score {
    double of(Query query, int number);
  }

  static Metric of(MetricName name, Settings settings, Targets targets, ExecutionContext context) {
    int[] queries = targets.queries();
    if (queries != null) {
      return new QueryMetric(
          score(name, settings, targets.labelOf(0), queries),
          queries,
          new Ranker(targets.labelOf(0), queries),
          targets,
          context);
    }
    // Without a qid column, the whole set is one query.
    var set = new WholeSet(targets, context, name.text() + " without a qid");
    float[] labels = set.gather(targets.labelOf(0));
    Score score = score(name, settings, labels, new int[] {0, labels.length});
    return (_, predictions) ->
        score.of(Query.rank(labels, set.gather(predictions[0]), 0, labels.length), 0);
  }

  private static Score score(MetricName name, Settings settings, float[] labels, int[] queries) {
    int top = (int) name.argument().orElse(DEFAULT_TOP);
    double nothingRelevant = name.emptyScoresZero() ? 0 : 1;
    boolean exponential = settings.get(NDCG_EXP_GAIN);
    return switch (name.kind()) {
      case NDCG -> {
        double[] ideal = Query.idealGains(labels, queries, top, exponential);
        yield (query, i) ->
            ideal[i] > 0 ? query.discountedGain(top, exponential) / ideal[i] : nothingRelevant;
      }
      case MAP -> (query, _) -> averagePrecision(query, top, nothingRelevant);
      case PRE -> (query, _) -> hits(query, top) / Math.min(top, query.size());
      case AUC -> (query, _) -> orderedPairs(query);
      case AUCPR -> (query, _) -> areaUnderPrecision(query);
      default -> throw new IllegalArgumentException(name.text() + " does not score queries");
    };
  }

  @Override
  public double evaluate(float[][] margins, float[][] predictions) {
    ExactSum.Terms terms =
        (from, to, sums) -> {
          for (int i = from; i < to; i++) {
            double value = score.of(ranker.rank(i, predictions[0]), i);
            if (!Double.isNaN(value)) {
              sums[0].add(targets.weight(queries[i]) * value);
              sums[1].add(targets.weight(queries[i]));
            }
          }
        };
    double[] sums =
        ExactSum.overItems(context, queries.length - 1, Query.QUERIES_PER_TASK, 2, terms);
    return sums[0] / sums[1];
  }

  private static double averagePrecision(Query query, int top, double nothingRelevant) {
    double hits = 0;
    double precisions = 0;
    for (int rank = 0; rank < Math.min(top, query.size()); rank++) {
      hits += query.labels()[rank];
      precisions += query.labels()[rank] * hits / (rank + 1);
    }
    double relevant = hits(query, query.size());
    return relevant > 0 ? precisions / Math.min(relevant, top) : nothingRelevant;
  }

  private static double hits(Query query, int top) {
    double hits = 0;
    for (int rank = 0; rank < Math.min(top, query.size()); rank++) {
      hits += query.labels()[rank];
    }
    return hits;
  }

  /** The share of pairs that the scores put in the order of the labels; a tie counts half. */
  private static double orderedPairs(Query query) {
    if (query.size() < 3) {
      return Double.NaN;
    }
    double ordered = 0;
    double pairs = 0;
    for (int upper = 0; upper < query.size(); upper++) {
      for (int lower = upper + 1; lower < query.size(); lower++) {
        boolean tied = query.scores()[upper] == query.scores()[lower];
        float difference = query.labels()[upper] - query.labels()[lower];
        boolean inOrder =
            difference > 0 || (difference == 0 && query.rows()[upper] < query.rows()[lower]);
        ordered += tied ? 0.5 : inOrder ? 1 : 0;
        pairs++;
      }
    }
    return ordered / pairs;
  }

  private static double areaUnderPrecision(Query query) {
    var curve = new Curve(true);
    for (int start = 0, end = 0; start < query.size(); start = end) {
      double positives = 0;
      for (; end < query.size() && query.scores()[end] == query.scores()[start]; end++) {
        positives += query.labels()[end];
      }
      curve.advance(positives, end - start - positives);
    }
    return curve.area();
  }
}
