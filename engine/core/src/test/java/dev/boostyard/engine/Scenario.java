package dev.boostyard.engine;

import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job drawn from a seed. Consecutive seeds go through all objectives. */
public final class Scenario {
  public static final String EVALUATION_SET = "valid";

  private static final List<ObjectiveKind> OBJECTIVES = List.of(ObjectiveKind.values());

  /** From this seed on, consecutive ones go through the other {@link Method}s too. */
  private static final int FIRST_WITH_METHOD = 1_000_000;

  /** A way of boosting. */
  public enum Method {
    PLAIN,
    DART,
    VECTOR_LEAVES,
    UNBIASED,
    UPDATE,
    CUSTOM_FUNCTIONS
  }

  public final Method method;
  public final Map<String, Object> parameters = new TreeMap<>();
  public final ColumnRoles roles;
  public final Table training;
  public final Table evaluation;
  public final double validationFraction;

  private final Random random;
  private final ObjectiveKind objective;
  private final int features;
  private final boolean sparse;
  private final int outputs;
  private final int labels;
  private final boolean textLabels;
  private final @Nullable Model updated;

  public Scenario(int seed) {
    random = new Random(new Random(seed).nextLong());
    method = methodOf(seed);
    objective =
        switch (method) {
          case PLAIN -> OBJECTIVES.get(seed % OBJECTIVES.size());
          case VECTOR_LEAVES ->
              pick(
                  ObjectiveKind.SOFTPROB,
                  ObjectiveKind.QUANTILE,
                  ObjectiveKind.SQUARED_ERROR,
                  ObjectiveKind.LOGISTIC);
          case UNBIASED ->
              pick(ObjectiveKind.RANK_NDCG, ObjectiveKind.RANK_MAP, ObjectiveKind.RANK_PAIRWISE);
          case CUSTOM_FUNCTIONS ->
              pick(ObjectiveKind.SQUARED_ERROR, ObjectiveKind.SOFTPROB, ObjectiveKind.RANK_NDCG);
          case DART, UPDATE -> OBJECTIVES.get(random.nextInt(OBJECTIVES.size()));
        };
    boolean vectors = method == Method.VECTOR_LEAVES;
    sparse = oneIn(5);
    features = sparse ? pick(12, 300) : pick(1, 3, 6, 9, 13, 70);
    boolean alphas = objective == ObjectiveKind.QUANTILE || objective == ObjectiveKind.EXPECTILE;
    boolean special = objective.isRanking() || objective.id().startsWith("survival");
    labels = !alphas && !special && !objective.isMulticlass() && (vectors || oneIn(5)) ? 2 : 1;
    outputs = objective.isMulticlass() ? 3 : alphas ? (vectors ? pick(4, 9) : pick(1, 3)) : labels;
    textLabels = labels == 1 && (objective.isBinary() || objective.isMulticlass()) && oneIn(2);
    validationFraction = oneIn(5) ? 0.3 : 0;
    roles = drawRoles();
    drawParameters();
    long shape = random.nextLong();
    training = drawTable(features < 20 && oneIn(6) ? 9_000 : pick(150, 400, 1_000), shape);
    evaluation = drawTable(200, shape);
    updated = method == Method.UPDATE ? trainOn(drawTable(300, shape)) : null;
    drawMethod();
  }

  /** So many seeds whose jobs are not {@link Method#PLAIN}. */
  public static IntStream methodSeeds(int count) {
    return IntStream.range(FIRST_WITH_METHOD, FIRST_WITH_METHOD + count);
  }

  public static Method methodOf(int seed) {
    return Method.values()[seed < FIRST_WITH_METHOD ? 0 : 1 + seed % (Method.values().length - 1)];
  }

  private Model trainOn(Table other) {
    parameters.remove("monotone_constraints");
    var spec =
        TrainingSpec.builder(roles, Parameters.of(parameters))
            .rounds(7)
            .validationFraction(validationFraction)
            .build();
    return new Trainer(spec).threads(1).train(other).model();
  }

  private void drawMethod() {
    switch (method) {
      case VECTOR_LEAVES -> parameters.put("multi_strategy", "multi_output_tree");
      case UNBIASED -> {
        parameters.put("lambdarank_unbiased", true);
        maybe("lambdarank_bias_norm", 0.3);
      }
      case UPDATE -> {
        parameters.put("process_type", "update");
        parameters.put("updater", pick("refresh", "prune", "refresh,prune", "prune,refresh"));
        maybe("gamma", 1);
        maybe("refresh_leaf", false);
      }
      case PLAIN, DART, CUSTOM_FUNCTIONS -> {}
    }
    if (method == Method.DART || (method != Method.PLAIN && oneIn(3))) {
      parameters.put("rate_drop", pick(0.3, 0.6));
      maybe("one_drop", true);
      maybe("skip_drop", 0.3);
      maybe("sample_type", "weighted");
      maybe("normalize_type", "forest");
    }
  }

  public TrainingSpec.Builder spec() {
    return spec(Map.of());
  }

  public TrainingSpec.Builder spec(Map<String, ?> overrides) {
    Map<String, Object> all = new HashMap<>(parameters);
    all.putAll(overrides);
    TrainingSpec.Builder spec =
        TrainingSpec.builder(roles, Parameters.of(all))
            .rounds(4)
            .validationFraction(validationFraction)
            .evaluationSets(List.of(EVALUATION_SET));
    if (method == Method.CUSTOM_FUNCTIONS) {
      CustomExamples.addTo(spec);
      spec.metric(CustomExamples.ORDER_OF_ROWS);
    }
    return updated == null ? spec : spec.continueFrom(updated);
  }

  /** Trains on the whole data. */
  public TrainingResult train(Trainer trainer) {
    return trainer.train(training, Map.of(EVALUATION_SET, evaluation));
  }

  /** The run that every other must reproduce. */
  public TrainingResult trainPlainly() {
    return train(new Trainer(spec().build()).threads(1).devices(PlainDevice::new));
  }

  private ColumnRoles drawRoles() {
    ColumnRoles.Builder builder = ColumnRoles.builder();
    if (objective == ObjectiveKind.AFT) {
      builder.labelBounds("y0", "upper");
    } else {
      builder.label(numbered("y", labels));
    }
    return builder
        .weight(oneIn(2) ? "weight" : null)
        .baseMargin(numbered("margin", oneIn(5) ? outputs : 0))
        .qid(objective.isRanking() ? "query" : null)
        .validationGroup(validationFraction > 0 && oneIn(2) ? "query" : null)
        .build();
  }

  private void drawParameters() {
    parameters.put("objective", objective.id());
    parameters.put("seed", random.nextInt(100));
    parameters.put("max_depth", pick(1, 3, 6, 9));
    parameters.put("max_bin", pick(2, 16, 255, 256, 256, 700));
    maybe("grow_policy", "lossguide");
    maybe("max_leaves", pick(2, 7, 30));
    maybe("min_child_weight", pick(0, 5));
    maybe("lambda", pick(0.1, 10));
    maybe("alpha", 0.4);
    maybe("gamma", 0.05);
    maybe("max_delta_step", 0.4);
    maybe("subsample", 0.6);
    maybe("sampling_method", "gradient_based");
    maybe("colsample_bytree", 0.6);
    maybe("colsample_bylevel", 0.7);
    maybe("colsample_bynode", 0.5);
    maybe("feature_weights", random.ints(features, 0, 4).boxed().toList());
    maybe("num_parallel_tree", 2);
    maybe("max_cat_to_onehot", pick(1, 10));
    maybe("max_cat_threshold", pick(2, 5));
    maybe("monotone_constraints", random.ints(features, -1, 2).boxed().toList());
    maybe("interaction_constraints", List.of(someFeatures(), someFeatures()));

    List<Double> alphas =
        switch (outputs) {
          case 1 -> List.of(0.3);
          case 3 -> List.of(0.1, 0.5, 0.8);
          default -> IntStream.rangeClosed(1, outputs).mapToObj(i -> i / 10.0).toList();
        };
    switch (objective) {
      case QUANTILE -> parameters.put("quantile_alpha", alphas);
      case EXPECTILE -> parameters.put("expectile_alpha", alphas);
      case AFT -> parameters.put("aft_loss_distribution", pick("normal", "logistic", "extreme"));
      case LOGISTIC, LOGIT_RAW, HINGE -> {
        maybe("scale_pos_weight", 2.5);
        boolean ranks = labels == 1 && roles.weight().isEmpty();
        parameters.put(
            "eval_metric", "logloss,auc,aucpr,error" + (ranks ? ",map@20,ams@0.15" : ""));
      }
      case SOFTPROB -> parameters.put("eval_metric", "mlogloss,merror,auc,aucpr");
      case RANK_MAP -> parameters.put("eval_metric", "map,pre@3,auc,aucpr");
      case RANK_NDCG, RANK_PAIRWISE ->
          parameters.put("lambdarank_pair_method", pick("topk", "mean"));
      default -> {}
    }
  }

  private Table drawTable(int rows, long shape) {
    var samples = new Samples(rows, random);
    if (sparse) {
      samples.sparse(features, 5);
    } else {
      samples.dense(features, shape);
    }
    double[] first =
        IntStream.range(0, rows).mapToDouble(row -> label(samples.noisySignal(row))).toArray();
    if (textLabels) {
      samples
          .table()
          .categories(
              "y0",
              IntStream.range(0, rows)
                  .mapToObj(row -> "class " + first[row])
                  .toArray(String[]::new));
    } else {
      samples.with("y0", row -> first[row]);
    }
    if (labels == 2) {
      samples.with("y1", row -> label(-samples.noisySignal(row)));
    }
    if (roles.hasLabelBounds()) {
      samples.with("upper", row -> first[row] * pick(1.0, 1.0, 2.0, Double.POSITIVE_INFINITY));
    }
    int[] queries = random.ints(rows, 0, rows / 8).toArray();
    if (roles.qid().isPresent() || roles.validationGroup().isPresent()) {
      samples.with("query", row -> queries[row]);
    }
    if (roles.weight().isPresent()) {
      samples.with(
          "weight", row -> (roles.qid().isPresent() ? queries[row] % 7 : random.nextInt(7)) * 0.37);
    }
    roles.baseMargin().forEach(column -> samples.with(column, _ -> random.nextDouble() - 0.5));
    return samples.table().build();
  }

  private double label(double signal) {
    return switch (objective) {
      case LOGISTIC, LOGIT_RAW, HINGE, RANK_MAP -> signal > 0 ? 1 : 0;
      case LOGISTIC_REGRESSION -> (signal + 3) / 6;
      case SOFTPROB, SOFTMAX, RANK_NDCG, RANK_PAIRWISE -> signal < -0.3 ? 0 : signal < 0.3 ? 1 : 2;
      case POISSON, TWEEDIE -> Math.floor(StrictMath.exp(signal));
      case GAMMA, SQUARED_LOG_ERROR, AFT -> StrictMath.exp(signal);
      case COX -> Math.ceil(10 * StrictMath.exp(signal)) * (oneIn(4) ? -1 : 1);
      default -> signal;
    };
  }

  private List<Integer> someFeatures() {
    List<Integer> some = new ArrayList<>(List.of(0));
    IntStream.range(1, features).filter(_ -> oneIn(2)).forEach(some::add);
    return some;
  }

  private static List<String> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  private void maybe(String name, Object value) {
    if (oneIn(4)) {
      parameters.put(name, value);
    }
  }

  private boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Override
  public String toString() {
    return "%s rows, %s features, %s, %s".formatted(training.rows(), features, roles, parameters);
  }
}
