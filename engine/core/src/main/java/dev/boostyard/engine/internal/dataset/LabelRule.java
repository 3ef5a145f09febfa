package dev.boostyard.engine.internal.dataset;

import static dev.boostyard.engine.internal.params.ParameterTable.NDCG_EXP_GAIN;
import static dev.boostyard.engine.internal.params.ParameterTable.NUM_CLASS;

import dev.boostyard.engine.BadCellException.Fault;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.engine.internal.params.ObjectiveSettings;
import dev.boostyard.engine.internal.params.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoublePredicate;

/**
 * Which numbers a column may hold.
 *
 * @param need completes "label 'y' is 7, but …"
 */
record LabelRule(DoublePredicate fits, String need) {
  static final LabelRule FINITE = new LabelRule(Double::isFinite, "it must be a finite number");
  static final LabelRule WEIGHT =
      new LabelRule(w -> w >= 0 && Double.isFinite(w), "it must be finite and at least 0");

  /** What the objective and its metrics ask of labels. */
  static List<LabelRule> forLabels(Settings settings, boolean hasQueries) {
    List<LabelRule> rules = new ArrayList<>();
    rules.add(forObjective(settings).of(settings.objective().id()));
    for (MetricName metric : ObjectiveSettings.metrics(settings)) {
      boolean probabilities = !settings.objective().isMulticlass();
      LabelRule rule =
          switch (metric.kind()) {
            case AUC -> probabilities && !hasQueries ? probability() : anyNumber();
            case AUCPR -> probabilities ? probability() : anyNumber();
            case NDCG -> relevance(settings);
            case MAP, PRE -> zeroOrOne();
            default -> anyNumber();
          };
      rules.add(rule.of("eval_metric " + metric.text()));
    }
    return rules;
  }

  private static LabelRule forObjective(Settings settings) {
    return switch (settings.objective()) {
      case SQUARED_LOG_ERROR -> finite(y -> y > -1, "labels above -1");
      case LOGISTIC_REGRESSION -> probability();
      case LOGISTIC, LOGIT_RAW, HINGE ->
          finite(
              probability().fits,
              probability().need + "; more than two classes need multi:softprob");
      case POISSON, TWEEDIE -> finite(y -> y >= 0, "labels of at least 0");
      case GAMMA -> finite(y -> y > 0, "labels above 0");
      case SOFTPROB, SOFTMAX -> {
        int classes = settings.get(NUM_CLASS);
        yield finite(
            y -> y >= 0 && y < classes && y == Math.rint(y),
            "whole labels from 0 to " + (classes - 1));
      }
      case RANK_NDCG -> relevance(settings);
      case RANK_MAP -> zeroOrOne();
      default -> anyNumber();
    };
  }

  private static LabelRule anyNumber() {
    return finite(_ -> true, "finite labels");
  }

  private static LabelRule probability() {
    return finite(y -> y >= 0 && y <= 1, "labels from 0 to 1");
  }

  private static LabelRule zeroOrOne() {
    return finite(y -> y == 0 || y == 1, "labels of 0 or 1");
  }

  private static LabelRule relevance(Settings settings) {
    return settings.get(NDCG_EXP_GAIN)
        ? finite(
            y -> y >= 0 && y <= 31 && y == Math.rint(y),
            "whole labels from 0 to 31, unless ndcg_exp_gain is false")
        : finite(y -> y >= 0, "labels of at least 0");
  }

  private static LabelRule finite(DoublePredicate fits, String labels) {
    return new LabelRule(y -> Double.isFinite(y) && fits.test(y), labels);
  }

  private LabelRule of(String owner) {
    return new LabelRule(fits, owner + " needs " + need);
  }

  /** Reports the values that do not fit. The role is such as "label". */
  void check(String role, String column, float[] values, long[] ids, BadRows bad) {
    for (int row = 0; row < values.length; row++) {
      float value = values[row];
      if (!fits.test(value)) {
        bad.report(
            ids[row],
            () ->
                Fault.of(
                    role,
                    column,
                    Float.isNaN(value) ? Fault.MISSING : Columns.spell(value),
                    ", but " + need));
      }
    }
  }
}
