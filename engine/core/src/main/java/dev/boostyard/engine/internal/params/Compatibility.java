package dev.boostyard.engine.internal.params;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;
import static dev.boostyard.engine.internal.params.ParameterTable.BASE_SCORE;
import static dev.boostyard.engine.internal.params.ParameterTable.EXPECTILE_ALPHA;
import static dev.boostyard.engine.internal.params.ParameterTable.NUM_CLASS;
import static dev.boostyard.engine.internal.params.ParameterTable.QUANTILE_ALPHA;

import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import java.util.List;
import java.util.OptionalInt;

/** Checks that the objective, its metrics and the columns' roles fit each other. */
public final class Compatibility {
  private Compatibility() {}

  /** Needs settings whose objective is settled. */
  public static void check(Settings settings, ColumnRoles roles) {
    ObjectiveKind objective = settings.objective();
    String subject = "objective " + objective.id();
    if (objective == ObjectiveKind.AFT) {
      require(roles.hasLabelBounds(), subject, "label_lower_bound and label_upper_bound columns");
    } else {
      require(!roles.hasLabelBounds(), subject, "a label, not label bounds");
    }
    require(!objective.isRanking() || roles.qid().isPresent(), subject, "a qid column");
    require(roles.label().size() <= 1 || takesSeveralLabels(objective), subject, "a single label");
    require(
        !objective.isMulticlass() || settings.find(NUM_CLASS).orElse(2) >= 2,
        subject,
        "a num_class of at least 2");

    for (double score : settings.find(BASE_SCORE).orElse(List.of())) {
      String remedy =
          switch (objective.link()) {
            case LOGIT -> score >= 0 && score <= 1 ? "" : "from 0 to 1";
            case LOG -> (float) score > 0 ? "" : "above 0";
            default -> "";
          };
      require(remedy.isEmpty(), subject, "a base_score " + remedy + ", not " + score);
    }
    outputs(settings, roles).ifPresent(outputs -> checkPerOutput(settings, roles, outputs));
    ObjectiveSettings.metrics(settings).forEach(metric -> checkMetric(metric, settings, roles));
  }

  /** How many margins a row has; unknown until classes have been counted. */
  public static OptionalInt outputs(Settings settings, ColumnRoles roles) {
    return switch (settings.objective()) {
      case SOFTPROB, SOFTMAX ->
          settings.has(NUM_CLASS) ? OptionalInt.of(settings.get(NUM_CLASS)) : OptionalInt.empty();
      case QUANTILE -> OptionalInt.of(settings.get(QUANTILE_ALPHA).size());
      case EXPECTILE -> OptionalInt.of(settings.get(EXPECTILE_ALPHA).size());
      default -> OptionalInt.of(Math.max(1, roles.label().size()));
    };
  }

  private static boolean takesSeveralLabels(ObjectiveKind objective) {
    return switch (objective) {
      case QUANTILE, EXPECTILE, SOFTPROB, SOFTMAX, COX, AFT -> false;
      default -> !objective.isRanking();
    };
  }

  private static void checkPerOutput(Settings settings, ColumnRoles roles, int outputs) {
    String subject = "a model with " + outputs + (outputs == 1 ? " output" : " outputs");
    int scores = settings.find(BASE_SCORE).map(List::size).orElse(1);
    require(scores == 1 || scores == outputs, subject, "one base_score, or one per output");
    int columns = roles.baseMargin().size();
    require(columns == 0 || columns == outputs, subject, "one base_margin column per output");
  }

  private static void checkMetric(MetricName metric, Settings settings, ColumnRoles roles) {
    ObjectiveKind objective = settings.objective();
    boolean bounds = objective == ObjectiveKind.AFT;
    int outputs = outputs(settings, roles).orElse(2);
    boolean onePerLabel = outputs == roles.label().size();
    boolean single = onePerLabel && outputs == 1;
    boolean grouped = roles.qid().isPresent();
    boolean fits =
        switch (metric.kind()) {
          case MLOGLOSS, MERROR -> objective.isMulticlass();
          case AFT_NLOGLIK, INTERVAL_REGRESSION_ACCURACY -> bounds;
          case COX_NLOGLIK -> objective == ObjectiveKind.COX;
          case QUANTILE ->
              !bounds
                  && settings.get(QUANTILE_ALPHA).size() == outputs
                  && roles.label().size() == 1;
          case EXPECTILE ->
              !bounds
                  && settings.get(EXPECTILE_ALPHA).size() == outputs
                  && roles.label().size() == 1;
          case AUC, AUCPR -> grouped ? single : onePerLabel || objective.isMulticlass();
          case NDCG, MAP, PRE, AMS -> single;
          default -> onePerLabel;
        };
    if (!fits) {
      throw PARAMETER.error(
          "eval_metric %s cannot score the predictions of %s here; %s"
              .formatted(
                  metric.text(),
                  objective.id(),
                  objective.isMulticlass()
                      ? "choose mlogloss, merror, auc or aucpr"
                      : "leave it out to get the objective's own metric"));
    }
    require(
        !metric.kind().scoresQueries() || grouped || roles.weight().isEmpty(),
        "eval_metric " + metric.text(),
        "a qid column to go with the weights, as it weighs whole queries");
  }

  private static void require(boolean met, String subject, String need) {
    if (!met) {
      throw PARAMETER.error(subject + " needs " + need);
    }
  }
}
