package dev.boostyard.engine.internal.params;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;
import static dev.boostyard.engine.internal.params.ParameterTable.DISABLE_DEFAULT_EVAL_METRIC;
import static dev.boostyard.engine.internal.params.ParameterTable.EVAL_METRIC;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_NUM_PAIR_PER_SAMPLE;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_PAIR_METHOD;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_DELTA_STEP;
import static dev.boostyard.engine.internal.params.ParameterTable.MULTI_STRATEGY;
import static dev.boostyard.engine.internal.params.ParameterTable.NUM_CLASS;
import static dev.boostyard.engine.internal.params.ParameterTable.NUM_PARALLEL_TREE;
import static dev.boostyard.engine.internal.params.ParameterTable.OBJECTIVE;
import static dev.boostyard.engine.internal.params.ParameterTable.TWEEDIE_VARIANCE_POWER;
import static java.util.stream.Collectors.joining;

import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What follows from the objective: its defaults, and the settings that a model file keeps. */
public final class ObjectiveSettings {
  /** How XGBoost stores a {@code lambdarank_num_pair_per_sample} that was not set. */
  private static final String UNSET = "4294967295";

  private ObjectiveSettings() {}

  /** Settles the objective, unless the user has, and fills in the defaults that depend on it. */
  public static Settings choose(Settings given, ObjectiveKind otherwise) {
    Settings settings = given.orElse(OBJECTIVE, otherwise.id());
    ObjectiveKind objective = settings.objective();
    settings = settings.orElse(MAX_DELTA_STEP, objective == ObjectiveKind.POISSON ? 0.7 : 0);
    if (objective.isRanking()) {
      settings = settings.orElse(LAMBDARANK_NUM_PAIR_PER_SAMPLE, pairsTopRows(settings) ? 32 : 1);
    }
    return settings.orElse(
        EVAL_METRIC,
        settings.get(DISABLE_DEFAULT_EVAL_METRIC) ? List.of() : defaultMetric(settings));
  }

  public static boolean pairsTopRows(Settings settings) {
    return settings.get(LAMBDARANK_PAIR_METHOD).equals("topk");
  }

  public static List<MetricName> metrics(Settings settings) {
    return settings.find(EVAL_METRIC).orElse(List.of()).stream()
        .distinct()
        .map(MetricName::parse)
        .toList();
  }

  private static String defaultMetric(Settings settings) {
    return switch (settings.objective()) {
      case SQUARED_ERROR, LOGISTIC_REGRESSION -> "rmse";
      case SQUARED_LOG_ERROR -> "rmsle";
      case PSEUDO_HUBER -> "mphe";
      case ABSOLUTE_ERROR -> "mae";
      case QUANTILE -> "quantile";
      case EXPECTILE -> "expectile";
      case LOGISTIC, LOGIT_RAW -> "logloss";
      case HINGE -> "error";
      case POISSON -> "poisson-nloglik";
      case GAMMA -> "gamma-deviance";
      case TWEEDIE -> "tweedie-nloglik@" + spell(settings.get(TWEEDIE_VARIANCE_POWER));
      case SOFTPROB, SOFTMAX -> "mlogloss";
      case COX -> "cox-nloglik";
      case AFT -> "aft-nloglik";
      case RANK_NDCG, RANK_PAIRWISE -> "ndcg" + cutOff(settings);
      case RANK_MAP -> "map" + cutOff(settings);
    };
  }

  private static String cutOff(Settings settings) {
    return pairsTopRows(settings) ? "@" + settings.get(LAMBDARANK_NUM_PAIR_PER_SAMPLE) : "";
  }

  /** The objective's parameter block in a model file. */
  public static Map<String, String> block(Settings settings) {
    Map<String, String> block = new TreeMap<>();
    for (Parameter<?> parameter : stored(settings.objective())) {
      if (settings.isInPlay(parameter)) {
        block.put(parameter.name(), spell(settings.get(parameter)));
      }
    }
    return block;
  }

  /** Takes the objective and its settings from a model that is being continued. */
  public static Settings inherit(Settings given, Ensemble continued) {
    ModelHeader model = continued.header();
    Settings settings = keep(given, OBJECTIVE, model.objective().id());
    settings = keep(settings, NUM_PARALLEL_TREE, model.parallelTrees());
    if (model.outputs() > 1 && !continued.rounds().isEmpty()) {
      settings =
          keep(
              settings,
              MULTI_STRATEGY,
              continued.hasVectorLeaves() ? "multi_output_tree" : "one_output_per_tree");
    }
    if (model.objective().isMulticlass()) {
      settings = keep(settings, NUM_CLASS, model.outputs());
    }
    for (Parameter<?> parameter : stored(model.objective())) {
      String value = model.objectiveSettings().getOrDefault(parameter.name(), UNSET);
      if (!value.equals(UNSET)) {
        settings = settings.orElse(parameter, value);
      }
    }
    return settings;
  }

  private static <T> Settings keep(Settings given, Parameter<T> parameter, T inModel) {
    Settings settings = given.orElse(parameter, inModel);
    if (!settings.get(parameter).equals(inModel)) {
      throw PARAMETER.errorIn(
          parameter.name(),
          "%s is %s, but the model to continue has %s; leave it out"
              .formatted(parameter.name(), settings.get(parameter), inModel));
    }
    return settings;
  }

  private static List<Parameter<?>> stored(ObjectiveKind objective) {
    if (objective == ObjectiveKind.POISSON) {
      return List.of(MAX_DELTA_STEP);
    }
    return ParameterTable.all().stream()
        .filter(p -> p.section() == Parameter.Section.OBJECTIVES && p.usedBy().test(objective))
        .toList();
  }

  private static String spell(Object value) {
    return switch (value) {
      case Boolean flag -> flag ? "1" : "0";
      case Double number -> BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
      case List<?> list ->
          list.stream().map(ObjectiveSettings::spell).collect(joining(",", "[", "]"));
      default -> value.toString();
    };
  }
}
