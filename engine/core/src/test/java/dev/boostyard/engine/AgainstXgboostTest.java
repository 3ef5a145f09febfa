package dev.boostyard.engine;

import static dev.boostyard.engine.Likeness.assertClose;
import static dev.boostyard.engine.Likeness.assertSameTrees;
import static dev.boostyard.engine.RefereeCase.Label.BINARY;
import static dev.boostyard.engine.RefereeCase.Label.CENSORED_TIME;
import static dev.boostyard.engine.RefereeCase.Label.COUNT;
import static dev.boostyard.engine.RefereeCase.Label.GRADE;
import static dev.boostyard.engine.RefereeCase.Label.POSITIVE;
import static dev.boostyard.engine.RefereeCase.Label.REAL;
import static dev.boostyard.engine.RefereeCase.Label.SHARE;
import static dev.boostyard.engine.RefereeCase.Label.TIME_BOUNDS;
import static dev.boostyard.engine.RefereeCase.Trait.BASE_MARGIN;
import static dev.boostyard.engine.RefereeCase.Trait.CATEGORIES;
import static dev.boostyard.engine.RefereeCase.Trait.CUSTOM_FUNCTIONS;
import static dev.boostyard.engine.RefereeCase.Trait.EARLIER_MODEL;
import static dev.boostyard.engine.RefereeCase.Trait.MANY_VALUES;
import static dev.boostyard.engine.RefereeCase.Trait.NOTHING_MISSING;
import static dev.boostyard.engine.RefereeCase.Trait.QUERIES;
import static dev.boostyard.engine.RefereeCase.Trait.SPARSE;
import static dev.boostyard.engine.RefereeCase.Trait.TWO_LABELS;
import static dev.boostyard.engine.RefereeCase.Trait.WEIGHTS;
import static dev.boostyard.engine.RefereeCase.refereed;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.testing.Referee;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Every objective, metric and tree option against stock XGBoost.
 *
 * <p>Trees must have the same structure. Margins and metrics may differ by 1e-5 of their size, or
 * of 1 if they are smaller: XGBoost sums in floating point, and its exponential is the C library's.
 */
class AgainstXgboostTest {
  static final List<RefereeCase> OBJECTIVES =
      List.of(
          refereed(REAL, "objective=reg:squarederror"),
          refereed(REAL, "objective=reg:squarederror eval_metric=rmse,mae,mape,mphe", WEIGHTS),
          refereed(REAL, "objective=reg:squarederror eval_metric=rmse,mae", TWO_LABELS, WEIGHTS),
          refereed(REAL, "objective=reg:squarederror base_score=2.5"),
          refereed(REAL, "objective=reg:squarederror boost_from_average=0 base_score=0.5"),
          refereed(POSITIVE, "objective=reg:squaredlogerror", WEIGHTS),
          refereed(REAL, "objective=reg:pseudohubererror huber_slope=1.7", WEIGHTS),
          refereed(REAL, "objective=reg:absoluteerror", WEIGHTS),
          refereed(REAL, "objective=reg:absoluteerror", TWO_LABELS),
          refereed(REAL, "objective=reg:quantileerror quantile_alpha=0.3"),
          refereed(REAL, "objective=reg:quantileerror quantile_alpha=[0.1,0.5,0.9]", WEIGHTS),
          refereed(REAL, "objective=reg:expectileerror expectile_alpha=0.8"),
          refereed(REAL, "objective=reg:expectileerror expectile_alpha=[0.2,0.5,0.9]", WEIGHTS),
          refereed(SHARE, "objective=reg:logistic"),
          refereed(SHARE, "objective=binary:logistic eval_metric=logloss,auc", WEIGHTS),
          refereed(BINARY, "objective=binary:logistic"),
          refereed(
              BINARY,
              "objective=binary:logistic eval_metric=logloss,error,error@0.7,auc,aucpr,ams@0",
              WEIGHTS),
          refereed(
              BINARY, "objective=binary:logistic eval_metric=logloss,error,auc,aucpr", TWO_LABELS),
          refereed(BINARY, "objective=binary:logistic scale_pos_weight=3", WEIGHTS),
          refereed(BINARY, "objective=binary:logistic base_score=0.2"),
          // Margins of their own keep rows from tying, which XGBoost's ams orders by chance.
          refereed(
              BINARY,
              "objective=binary:logistic eval_metric=logloss,ams@0.15",
              BASE_MARGIN,
              WEIGHTS),
          refereed(BINARY, "objective=binary:logitraw"),
          refereed(BINARY, "objective=binary:hinge", WEIGHTS),
          refereed(COUNT, "objective=count:poisson", WEIGHTS),
          refereed(COUNT, "objective=count:poisson max_delta_step=0.2", BASE_MARGIN),
          refereed(POSITIVE, "objective=reg:gamma"),
          refereed(
              POSITIVE,
              "objective=reg:gamma eval_metric=gamma-deviance,gamma-nloglik,rmsle",
              WEIGHTS),
          refereed(COUNT, "objective=reg:tweedie tweedie_variance_power=1.3", WEIGHTS),
          refereed(GRADE, "objective=multi:softprob num_class=3"),
          refereed(
              GRADE,
              "objective=multi:softprob num_class=3 eval_metric=mlogloss,merror,auc,aucpr",
              WEIGHTS),
          refereed(GRADE, "objective=multi:softprob num_class=4", BASE_MARGIN),
          refereed(GRADE, "objective=multi:softmax num_class=3 eval_metric=mlogloss,merror"),
          refereed(CENSORED_TIME, "objective=survival:cox"),
          refereed(TIME_BOUNDS, "objective=survival:aft"),
          refereed(
              TIME_BOUNDS,
              "objective=survival:aft aft_loss_distribution=logistic"
                  + " aft_loss_distribution_scale=0.7"
                  + " eval_metric=aft-nloglik,interval-regression-accuracy",
              WEIGHTS),
          // XGBoost passes the scale to its metric only if that is named.
          refereed(
              TIME_BOUNDS,
              "objective=survival:aft aft_loss_distribution=extreme aft_loss_distribution_scale=1.2"
                  + " eval_metric=aft-nloglik"),
          refereed(GRADE, "objective=rank:ndcg", QUERIES),
          // Without the minus, XGBoost leaves the 1 of a query with nothing relevant unweighted.
          refereed(GRADE, "objective=rank:ndcg eval_metric=ndcg-,ndcg@5-", QUERIES, WEIGHTS),
          refereed(
              GRADE,
              "objective=rank:ndcg ndcg_exp_gain=0 lambdarank_num_pair_per_sample=4",
              QUERIES),
          refereed(
              GRADE,
              "objective=rank:ndcg lambdarank_normalization=0 lambdarank_score_normalization=0",
              QUERIES),
          refereed(GRADE, "objective=rank:pairwise eval_metric=ndcg,ndcg@3,auc", QUERIES),
          refereed(BINARY, "objective=rank:map", QUERIES),
          refereed(
              BINARY,
              "objective=rank:map eval_metric=map,map@3,map@3-,pre,pre@4",
              QUERIES,
              WEIGHTS),
          refereed(BINARY, "objective=rank:pairwise eval_metric=auc,aucpr", QUERIES),
          refereed(BINARY, "objective=binary:logistic eval_metric=map,map@50,ndcg@10,pre@20"));

  static final List<RefereeCase> TREE_OPTIONS =
      List.of(
          refereed(REAL, "max_depth=7", NOTHING_MISSING),
          refereed(REAL, "eta=0.7 lambda=5 alpha=2", WEIGHTS),
          refereed(REAL, "gamma=1.5"),
          refereed(REAL, "min_child_weight=40"),
          refereed(REAL, "max_delta_step=0.3"),
          refereed(REAL, "gamma=1e9"),
          refereed(REAL, "max_leaves=11"),
          refereed(REAL, "grow_policy=lossguide max_leaves=9"),
          refereed(REAL, "grow_policy=lossguide max_leaves=25 max_depth=0"),
          refereed(REAL, "grow_policy=lossguide max_leaves=48 max_depth=7 min_child_weight=8"),
          refereed(REAL, "max_depth=0 min_child_weight=30"),
          refereed(REAL, "max_bin=8", WEIGHTS),
          refereed(REAL, "max_bin=200", MANY_VALUES),
          refereed(REAL, "max_bin=200", MANY_VALUES, WEIGHTS),
          refereed(REAL, "max_bin=512", MANY_VALUES),
          refereed(REAL, "monotone_constraints=(1,0,-1,1)"),
          refereed(REAL, "monotone_constraints=(1,-1) alpha=0.5 max_delta_step=0.5", WEIGHTS),
          refereed(REAL, "interaction_constraints=[[0,1],[1,2]]"),
          refereed(REAL, "num_parallel_tree=3"),
          refereed(GRADE, "objective=multi:softprob num_class=3 num_parallel_tree=2"),
          refereed(REAL, "max_depth=4", CATEGORIES),
          refereed(REAL, "max_depth=4", CATEGORIES, NOTHING_MISSING),
          refereed(REAL, "max_cat_to_onehot=20", CATEGORIES, WEIGHTS),
          refereed(REAL, "max_cat_to_onehot=1 max_cat_threshold=3", CATEGORIES),
          refereed(REAL, "min_child_weight=20 alpha=1", CATEGORIES, WEIGHTS),
          refereed(BINARY, "objective=binary:logistic", CATEGORIES, WEIGHTS),
          refereed(BINARY, "objective=binary:logistic", SPARSE, WEIGHTS),
          refereed(REAL, "eta=0.9 num_boost_round=50 early_stopping_rounds=3"),
          refereed(
              BINARY,
              "objective=binary:logistic eta=0.9 eval_metric=logloss,auc num_boost_round=50"
                  + " early_stopping_rounds=2",
              WEIGHTS));

  private static final String VECTORS = "multi_strategy=multi_output_tree ";
  private static final String CLASSES = "objective=multi:softprob num_class=3";
  private static final String UPDATE = "process_type=update updater=";

  /** XGBoost draws other drops than we do, so these leave nothing to chance. */
  static final List<RefereeCase> METHODS =
      List.of(
          refereed(REAL, "tree_method=approx", NOTHING_MISSING),
          refereed(REAL, "booster=dart"),
          refereed(REAL, "booster=dart rate_drop=1", CATEGORIES, WEIGHTS),
          refereed(BINARY, "objective=binary:logistic rate_drop=1 normalize_type=forest", SPARSE),
          refereed(GRADE, "rate_drop=1 num_parallel_tree=2 " + CLASSES, BASE_MARGIN),
          refereed(REAL, "rate_drop=1 skip_drop=1"),
          refereed(REAL, "one_drop=1 num_boost_round=2"),
          refereed(REAL, "one_drop=1 sample_type=weighted num_boost_round=2"),
          refereed(REAL, "rate_drop=1", EARLIER_MODEL, MANY_VALUES, NOTHING_MISSING),
          refereed(GRADE, VECTORS + "rate_drop=1 " + CLASSES),
          refereed(GRADE, VECTORS + CLASSES, WEIGHTS),
          refereed(GRADE, VECTORS + CLASSES, CATEGORIES),
          refereed(GRADE, VECTORS + CLASSES, SPARSE, BASE_MARGIN),
          refereed(GRADE, VECTORS + CLASSES, EARLIER_MODEL),
          refereed(GRADE, VECTORS + "num_parallel_tree=2 min_child_weight=9 " + CLASSES),
          refereed(BINARY, VECTORS + "objective=binary:logistic", TWO_LABELS, NOTHING_MISSING),
          refereed(REAL, VECTORS + "objective=reg:quantileerror quantile_alpha=[0.1,0.5,0.9]"),
          refereed(REAL, VECTORS + "objective=reg:expectileerror expectile_alpha=[0.2,0.9]"),
          refereed(REAL, VECTORS + "alpha=2 lambda=5 gamma=1.5", TWO_LABELS, WEIGHTS),
          refereed(
              REAL, VECTORS + "max_delta_step=0.3 max_cat_to_onehot=20", TWO_LABELS, CATEGORIES),
          refereed(
              REAL, VECTORS + "max_cat_to_onehot=1 max_cat_threshold=3", TWO_LABELS, CATEGORIES),
          refereed(REAL, VECTORS + "grow_policy=lossguide max_leaves=25 max_depth=0", TWO_LABELS),
          refereed(REAL, VECTORS + "monotone_constraints=(1,0,-1,1)", TWO_LABELS),
          refereed(REAL, VECTORS + "interaction_constraints=[[0,1],[1,2]]", TWO_LABELS),
          refereed(REAL, VECTORS + "gamma=1e9", TWO_LABELS),
          refereed(GRADE, "objective=rank:ndcg lambdarank_unbiased=1", QUERIES),
          refereed(
              BINARY,
              "objective=rank:map lambdarank_unbiased=1 lambdarank_bias_norm=2"
                  + " lambdarank_num_pair_per_sample=8",
              QUERIES),
          refereed(
              GRADE,
              "objective=rank:pairwise lambdarank_unbiased=1 eval_metric=ndcg-",
              QUERIES,
              WEIGHTS),
          refereed(REAL, UPDATE + "refresh", EARLIER_MODEL, CATEGORIES, WEIGHTS),
          refereed(REAL, UPDATE + "refresh refresh_leaf=0 alpha=1", EARLIER_MODEL, SPARSE),
          refereed(REAL, UPDATE + "prune gamma=3 max_depth=4", EARLIER_MODEL),
          refereed(REAL, UPDATE + "prune,refresh max_depth=2 num_boost_round=3", EARLIER_MODEL),
          refereed(
              GRADE,
              UPDATE + "refresh,prune gamma=1 eta=0.5 num_parallel_tree=2 " + CLASSES,
              EARLIER_MODEL,
              MANY_VALUES),
          refereed(REAL, "objective=reg:squarederror", CUSTOM_FUNCTIONS, WEIGHTS),
          refereed(BINARY, "objective=binary:logistic rate_drop=1", CUSTOM_FUNCTIONS),
          refereed(REAL, VECTORS + "disable_default_eval_metric=1", CUSTOM_FUNCTIONS, TWO_LABELS));

  static final List<RefereeCase> CASES =
      Stream.of(OBJECTIVES, TREE_OPTIONS, METHODS).flatMap(List::stream).toList();

  private static final Map<RefereeCase, TrainingResult> OURS = new HashMap<>();

  @TempDir static Path cases;

  @BeforeAll
  static void runXgboost() throws Exception {
    for (RefereeCase job : CASES) {
      job.writeTo(folderOf(job));
      OURS.put(job, job.train());
      if (METHODS.contains(job)) {
        requireNonNull(OURS.get(job)).model().write(folderOf(job).resolve("ours.json"));
      }
    }
    Referee.run("engine/core/src/test/python/training_referee.py", cases);
  }

  @ParameterizedTest(name = "{0}")
  @FieldSource("CASES")
  void agrees(RefereeCase job) throws IOException {
    TrainingResult ours = requireNonNull(OURS.get(job));
    Model theirs = Model.read(folderOf(job).resolve("model.json"));

    assertThat(ours.bestIteration()).isEqualTo(theirs.bestIteration());
    assertSameTrees(ours.model().ensemble(), theirs.ensemble());

    assertMargins(job, "margins");

    List<String> metrics = Files.readAllLines(folderOf(job).resolve("metrics"));
    assertThat(metrics).hasSize(2 * ours.metrics().get("valid").size());
    for (String line : metrics) {
      List<String> words = List.of(line.replace(" nan", " NaN").split(" "));
      assertThat(ours.metrics().get(words.get(0))).containsKey(words.get(1));
      List<Double> values = ours.metrics().get(words.get(0)).get(words.get(1));
      assertThat(values).hasSize(words.size() - 2);
      for (int round = 0; round < values.size(); round++) {
        assertClose(
            words.subList(0, 2) + " in round " + round,
            values.get(round),
            Double.parseDouble(words.get(2 + round)));
      }
    }
  }

  @ParameterizedTest(name = "{0}")
  @FieldSource("METHODS")
  void xgboostPredictsTheSameFromOurFile(RefereeCase job) throws IOException {
    assertMargins(job, "our-margins");
  }

  private static void assertMargins(RefereeCase job, String file) throws IOException {
    List<String> margins = Files.readAllLines(folderOf(job).resolve(file));
    Prediction predicted =
        requireNonNull(OURS.get(job)).model().predictor().margins(job.evaluation());
    assertThat(predicted.rows() * predicted.outputs()).isEqualTo(margins.size());
    for (int i = 0; i < margins.size(); i++) {
      assertClose(
          "margin " + i,
          predicted.value(i / predicted.outputs(), i % predicted.outputs()),
          Double.parseDouble(margins.get(i)));
    }
  }

  @Test
  void theCasesCoverEveryObjectiveAndMetric() throws IOException {
    assertThat(OBJECTIVES.stream().map(job -> job.parameters().get("objective")))
        .containsAll(ObjectiveKind.ids());
    List<MetricName.Kind> reported = new ArrayList<>();
    for (RefereeCase job : OBJECTIVES) {
      Files.readAllLines(folderOf(job).resolve("metrics"))
          .forEach(line -> reported.add(MetricName.parse(line.split(" ", -1)[1]).kind()));
    }
    assertThat(reported).contains(MetricName.Kind.values());
  }

  private static Path folderOf(RefereeCase job) {
    return cases.resolve(Integer.toString(CASES.indexOf(job)));
  }
}
