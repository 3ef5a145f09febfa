package dev.boostyard.engine;

import static dev.boostyard.engine.RefereeCase.Label.BINARY;
import static dev.boostyard.engine.RefereeCase.Label.GRADE;
import static dev.boostyard.engine.RefereeCase.Label.REAL;
import static dev.boostyard.engine.RefereeCase.Trait.CATEGORIES;
import static dev.boostyard.engine.RefereeCase.Trait.QUERIES;
import static dev.boostyard.engine.RefereeCase.refereed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Tree;
import dev.boostyard.testing.Referee;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Our random numbers are not XGBoost's, so sampling is compared by averages over seeds: the
 * held-out metric within 2%, and within 5% how much a tree sees and how many features it uses.
 */
class SamplingAgainstXgboostTest {
  private static final int SEEDS = 6;

  static final List<RefereeCase> CASES =
      List.of(
          refereed(REAL, "subsample=0.4"),
          refereed(
              BINARY, "objective=binary:logistic subsample=0.3 sampling_method=gradient_based"),
          refereed(REAL, "rate_drop=0.1 skip_drop=0.3 one_drop=1 sample_type=weighted"),
          refereed(
              GRADE,
              "objective=multi:softprob num_class=3 multi_strategy=multi_output_tree subsample=0.3"
                  + " sampling_method=gradient_based"),
          refereed(REAL, "colsample_bytree=0.5", CATEGORIES),
          refereed(REAL, "colsample_bylevel=0.2", CATEGORIES),
          refereed(REAL, "colsample_bytree=0.7 colsample_bynode=0.3", CATEGORIES),
          refereed(
              GRADE,
              "objective=rank:ndcg lambdarank_pair_method=mean lambdarank_num_pair_per_sample=3"
                  + " eval_metric=ndcg@10",
              QUERIES));

  @TempDir static Path cases;

  @BeforeAll
  static void runXgboost() throws Exception {
    for (RefereeCase job : CASES) {
      for (int seed = 0; seed < SEEDS; seed++) {
        seeded(job, seed).writeTo(folderOf(job, seed));
      }
    }
    Referee.run("engine/core/src/test/python/training_referee.py", cases);
  }

  @ParameterizedTest(name = "{0}")
  @FieldSource("CASES")
  void agreesOnAverage(RefereeCase job) throws IOException {
    List<Model> ours = new ArrayList<>();
    List<Model> theirs = new ArrayList<>();
    double ourMetric = 0;
    double theirMetric = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      TrainingResult result = seeded(job, seed).train();
      ours.add(result.model());
      ourMetric += List.copyOf(result.metrics().get("valid").values()).getLast().getLast();
      theirs.add(Model.read(folderOf(job, seed).resolve("model.json")));
      String history = Files.readAllLines(folderOf(job, seed).resolve("metrics")).getLast();
      theirMetric += Double.parseDouble(history.substring(history.lastIndexOf(' ')));
    }

    assertThat(ourMetric).as("held-out metric").isCloseTo(theirMetric, withinPercentage(2));
    assertThat(mean(ours, tree -> tree.hessianSums()[0]))
        .as("cover")
        .isCloseTo(mean(theirs, tree -> tree.hessianSums()[0]), withinPercentage(5));
    assertThat(mean(ours, SamplingAgainstXgboostTest::featuresUsed))
        .as("features")
        .isCloseTo(mean(theirs, SamplingAgainstXgboostTest::featuresUsed), withinPercentage(5));
    assertThat(ours.stream().map(model -> model.toBytes(ModelFormat.UBJSON)))
        .as("seeds differ")
        .doesNotHaveDuplicates();
  }

  private static double featuresUsed(Tree tree) {
    return (double)
        IntStream.range(0, tree.size())
            .filter(node -> !tree.isLeaf(node))
            .map(node -> tree.features()[node])
            .distinct()
            .count();
  }

  private static double mean(List<Model> models, ToDoubleFunction<Tree> measure) {
    return models.stream()
        .flatMap(model -> model.ensemble().members().stream())
        .map(Member::tree)
        .mapToDouble(measure)
        .average()
        .orElseThrow();
  }

  private static RefereeCase seeded(RefereeCase job, int seed) {
    return new RefereeCase(
        job.label(), job.settings() + " eta=0.1 num_boost_round=80 seed=" + seed, job.traits());
  }

  private static Path folderOf(RefereeCase job, int seed) {
    return cases.resolve(CASES.indexOf(job) + "-" + seed);
  }
}
