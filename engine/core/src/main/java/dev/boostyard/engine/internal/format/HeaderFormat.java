package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.internal.model.ModelHeader.UNSORTED_QUANTILES;
import static java.lang.Integer.MAX_VALUE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.model.PositionBias;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a model file's {@code learner} says besides the trees. */
final class HeaderFormat {
  private static final String CLASS_LABELS = "boostyard_class_labels";
  private static final String BASE_MARGIN_COLUMNS = "boostyard_base_margin_columns";
  private static final String SIGNATURE = "boostyard_signature";
  private static final String PARAMETERS = "boostyard_parameters";
  private static final String ALPHAS = "quantile_alpha";
  private static final String UNBIASED = "lambdarank_unbiased";

  /** A file states the number in a few bytes, and every predicted row needs that many floats. */
  private static final int MOST_OUTPUTS = 100_000;

  private static final int[] FIRST_VERSION_TO_SORT_QUANTILES = {3, 4};

  private HeaderFormat() {}

  static ModelHeader read(Section learner, Section model, int[] version, HeapBudget budget) {
    Section parameters = learner.section("learner_model_param");
    int classes = parameters.integer("num_class", 0, MOST_OUTPUTS);
    int outputs = Math.max(classes, parameters.integer("num_target", 1, MOST_OUTPUTS, 1));
    Map<String, String> attributes = learner.textMap("attributes");

    Section objective = learner.section("objective");
    String name = objective.text("name");
    ObjectiveKind kind =
        ObjectiveKind.named(name)
            .orElseThrow(
                () -> objective.error("name", "is the unknown objective " + Section.quote(name)));
    Map<String, String> settings = objective.textMap(kind.settingsKey());
    settings.keySet().removeAll(PositionBias.KEYS);
    if (!settings.getOrDefault(UNBIASED, "0").equals("0")) {
      settings = positionBias(objective).addedTo(settings);
    }
    if (kind == ObjectiveKind.SQUARED_ERROR && attributes.containsKey(UNSORTED_QUANTILES)) {
      kind = ObjectiveKind.QUANTILE;
      settings = Map.of(ALPHAS, attributes.getOrDefault(UNSORTED_QUANTILES, ""));
    } else if (kind == ObjectiveKind.QUANTILE
        && outputs > 1
        && Arrays.compare(version, FIRST_VERSION_TO_SORT_QUANTILES) < 0) {
      attributes.put(UNSORTED_QUANTILES, objective.section(kind.settingsKey()).text(ALPHAS));
    }
    if (kind.isMulticlass() && classes != outputs) {
      throw parameters.error("num_class", "is %d, which %s cannot have".formatted(classes, name));
    }

    List<String> labels = takeList(learner, attributes, CLASS_LABELS, budget);
    if (!labels.isEmpty()) {
      learner.requireLength(
          "attributes." + CLASS_LABELS, labels.size(), kind.isMulticlass() ? outputs : 2);
    }
    List<String> baseMarginColumns = takeList(learner, attributes, BASE_MARGIN_COLUMNS, budget);
    if (baseMarginColumns.size() > 1) {
      learner.requireLength("attributes." + BASE_MARGIN_COLUMNS, baseMarginColumns.size(), outputs);
    }
    FeatureSet features = FeatureFormat.read(learner, model);
    Section signature = take(learner, attributes, SIGNATURE, budget);
    Section treeParameters = take(learner, attributes, PARAMETERS, budget);
    return new ModelHeader(
        features,
        kind,
        Map.copyOf(settings),
        baseScore(parameters, kind, outputs),
        parameters.integer("boost_from_average", 0, 1, 1) == 1,
        model.section("gbtree_model_param").integer("num_parallel_tree", 1, MAX_VALUE, 1),
        labels,
        baseMarginColumns,
        signature == null
            ? null
            : SignatureFormat.read(signature.section(SIGNATURE), features, baseMarginColumns),
        treeParameters == null ? null : treeParameters.textMap(PARAMETERS),
        Map.copyOf(attributes));
  }

  /** It matters only to training that continues the model, which can do without a damaged one. */
  private static PositionBias positionBias(Section objective) {
    if (!PositionBias.KEYS.stream().allMatch(objective::has)) {
      return PositionBias.NONE;
    }
    var bias =
        new PositionBias(
            objective.floats(PositionBias.KEYS.getFirst(), Section.ANY),
            objective.floats(PositionBias.KEYS.getLast(), Section.ANY));
    return bias.isSound() ? bias : PositionBias.NONE;
  }

  /** One number for all outputs, or a bracketed list. */
  private static float[] baseScore(Section parameters, ObjectiveKind kind, int outputs) {
    String text = parameters.text("base_score");
    String[] numbers = text.replaceAll("^\\[|]$", "").split(",", outputs + 1);
    parameters.requireLength("base_score", numbers.length, numbers.length == 1 ? 1 : outputs);
    float[] scores = new float[outputs];
    try {
      Arrays.fill(scores, Float.parseFloat(numbers[0]));
      for (int output = 1; output < numbers.length; output++) {
        scores[output] = Float.parseFloat(numbers[output]);
      }
    } catch (NumberFormatException _) {
      throw parameters.error("base_score", "is " + Section.quote(text) + ", not a number");
    }
    for (float margin : kind.link().toMargins(scores)) {
      if (Float.isNaN(margin) || margin == Float.POSITIVE_INFINITY) {
        throw parameters.error(
            "base_score", "is %s, which %s cannot have".formatted(Section.quote(text), kind.id()));
      }
    }
    return scores;
  }

  private static List<String> takeList(
      Section learner, Map<String, String> attributes, String key, HeapBudget budget) {
    Section taken = take(learner, attributes, key, budget);
    return taken == null ? List.of() : taken.texts(key);
  }

  /** Attributes are strings, so ours hold JSON. Returns a section with just that one, decoded. */
  private static @Nullable Section take(
      Section learner, Map<String, String> attributes, String key, HeapBudget budget) {
    String json = attributes.remove(key);
    if (json == null) {
      return null;
    }
    try {
      Object value = JsonDecoder.decode(json.getBytes(UTF_8), budget);
      return new Section(learner.path() + "attributes.", Map.of(key, value));
    } catch (InvalidInputException _) {
      throw learner.error("attributes." + key, "is not JSON");
    }
  }

  /** The {@code learner}, but for its booster. */
  static Map<String, Object> write(ModelHeader header) {
    boolean multiclass = header.objective().isMulticlass();
    String outputs = Integer.toString(header.outputs());
    Map<String, String> attributes = new HashMap<>(header.attributes());
    if (!header.classLabels().isEmpty()) {
      attributes.put(CLASS_LABELS, JsonEncoder.encode(header.classLabels()));
    }
    if (!header.baseMarginColumns().isEmpty()) {
      attributes.put(BASE_MARGIN_COLUMNS, JsonEncoder.encode(header.baseMarginColumns()));
    }
    Signature signature = header.signature();
    if (signature != null) {
      attributes.put(SIGNATURE, JsonEncoder.encode(SignatureFormat.write(signature, header)));
    }
    Map<String, String> parameters = header.treeParameters();
    if (parameters != null) {
      attributes.put(PARAMETERS, JsonEncoder.encode(parameters));
    }
    // Versions before 3.1 silently take a bracketed score for 0.5.
    float[] scores = header.baseScore();
    String baseScore = scores.length == 1 ? Float.toString(scores[0]) : JsonEncoder.encode(scores);

    Map<String, Object> learner = new HashMap<>();
    learner.put("attributes", attributes);
    learner.put("feature_names", header.features().names());
    learner.put("feature_types", FeatureFormat.types(header.features()));
    learner.put("objective", objective(header));
    learner.put(
        "learner_model_param",
        Map.of(
            "base_score", baseScore,
            "boost_from_average", header.baseScoreEstimated() ? "1" : "0",
            "num_class", multiclass ? outputs : "0",
            "num_feature", Integer.toString(header.features().count()),
            "num_target", multiclass ? "1" : outputs));
    return learner;
  }

  private static Map<String, Object> objective(ModelHeader header) {
    ObjectiveKind kind = header.objective();
    Map<String, String> settings = new HashMap<>(header.objectiveSettings());
    if (header.link() != kind.link()) {
      // XGBoost would now sort these quantiles. It leaves the outputs of this objective alone.
      kind = ObjectiveKind.SQUARED_ERROR;
      settings.clear();
    }
    if (kind.isMulticlass()) {
      settings.put("num_class", Integer.toString(header.outputs()));
    }
    Map<String, Object> objective = new HashMap<>(Map.of("name", kind.id()));
    if (settings.keySet().removeAll(PositionBias.KEYS)) {
      objective.put(PositionBias.KEYS.getFirst(), header.positionBias().clicked());
      objective.put(PositionBias.KEYS.getLast(), header.positionBias().unclicked());
    }
    if (!kind.settingsKey().isEmpty()) {
      objective.put(kind.settingsKey(), settings);
    }
    return objective;
  }
}
