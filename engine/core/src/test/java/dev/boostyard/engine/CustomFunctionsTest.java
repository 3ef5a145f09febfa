package dev.boostyard.engine;

import static dev.boostyard.engine.SameModelTest.json;
import static dev.boostyard.engine.SmallJob.TRAINING;
import static dev.boostyard.engine.SmallJob.spec;
import static dev.boostyard.engine.SmallJob.train;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.boostyard.engine.CustomObjective.Derivatives;
import dev.boostyard.engine.data.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CustomFunctionsTest {
  private static Derivatives squaredError(ScoredRows rows) {
    return new Derivatives(
        Samples.floats(rows.size(), row -> rows.margins()[0][row] - rows.labels()[0][row]),
        rows.weights());
  }

  @Test
  void theSameLossGivesTheSameFileAlsoWithFoldsOrASearch() {
    List<UnaryOperator<TrainingSpec.Builder>> ways =
        List.of(
            spec -> spec,
            spec -> spec.folds(Folds.of(2)),
            spec -> spec.search(Search.builtIn().withTrials(2)));
    for (UnaryOperator<TrainingSpec.Builder> way : ways) {
      TrainingResult builtIn = train(way.apply(spec(Map.of("base_score", 0.5)).rounds(4)));
      TrainingResult custom =
          train(way.apply(spec(Map.of()).rounds(4).objective(CustomFunctionsTest::squaredError)));

      assertThat(json(custom)).isEqualTo(json(builtIn));
      assertThat(custom.metrics()).isEqualTo(builtIn.metrics());
    }
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        fault(
            "returned 3 gradients for output 0; return [output][row], here [1][",
            _ -> new Derivatives(new float[3], new float[3])),
        fault(
            "returned hessians for 2 outputs",
            rows -> new Derivatives(rows.margins(), new float[2][rows.size()])),
        fault(
            "returned the gradient NaN for output 0 of the row at position 399",
            rows -> new Derivatives(lastRowIs(Float.NaN, rows), rows.weights())),
        fault(
            "returned the hessian -Infinity for output 0 of the row at position 399",
            rows -> new Derivatives(rows.weights(), lastRowIs(Float.NEGATIVE_INFINITY, rows))));
  }

  private static Arguments fault(String message, CustomObjective objective) {
    return Arguments.of(message, objective);
  }

  private static float[] lastRowIs(float value, ScoredRows rows) {
    return Samples.floats(rows.size(), row -> rows.rowNumbers()[row] == 399 ? value : 1);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void badDerivativesAreAnErrorOnEveryNode(String message, CustomObjective objective) {
    assertThat(failuresOnTwoNodes(_ -> spec(Map.of()).objective(objective)))
        .allSatisfy(
            failure ->
                assertThat(failure)
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageStartingWith("in iteration 0, the custom objective " + message));
  }

  @Test
  void negativeHessiansCountAsZero() {
    DoubleFunction<String> modelWhereOddRowsHave =
        hessian ->
            json(
                train(
                    spec(Map.of())
                        .rounds(2)
                        .objective(
                            rows ->
                                new Derivatives(
                                    squaredError(rows).gradients()[0],
                                    Samples.floats(
                                        rows.size(), row -> row % 2 == 1 ? hessian : 1)))));

    assertThat(modelWhereOddRowsHave.apply(-5)).isEqualTo(modelWhereOddRowsHave.apply(0));
  }

  @Test
  void earlyStoppingFollowsTheLastCustomMetricInItsDirection() {
    var peaksAtThree =
        new CustomMetric("peak", MetricDirection.MAXIMIZE, rows -> -Math.abs(rows.iteration() - 3));

    TrainingResult result =
        train(
            spec(Map.of("disable_default_eval_metric", true))
                .validationFraction(0.2)
                .earlyStoppingRounds(2)
                .metric(CustomExamples.LARGEST_ERROR)
                .metric(peaksAtThree));

    assertThat(result.bestIteration()).hasValue(3);
    assertThat(result.metrics().get("validation")).containsOnlyKeys("largest-error", "peak");
    assertThat(result.metrics().get("validation").get("peak")).hasSize(6);
  }

  @Test
  void aMetricGetsPredictionsAfterTheLinkFunction() {
    var mean =
        new CustomMetric(
            "mean",
            MetricDirection.MINIMIZE,
            rows ->
                IntStream.range(0, rows.size())
                    .mapToDouble(row -> rows.predictions()[0][row])
                    .average()
                    .orElseThrow());
    Table table = Table.builder().numbers("x", 1, 1, 1, 1).numbers("y", 0, 0, 0, 1).build();

    TrainingResult result =
        SmallJob.trainer(spec(Map.of("objective", "binary:logistic")).rounds(1).metric(mean))
            .train(table);

    Likeness.assertClose("mean", result.metrics().get("train").get("mean").getFirst(), 0.25);
  }

  @Test
  void aSearchComparesTrialsByItsOwnMetricAndReportsCustomOnesForTheWinner() {
    Search search = Search.builtIn().withTrials(2);

    TrainingResult result =
        train(spec(Map.of()).rounds(4).search(search).metric(CustomExamples.ORDER_OF_ROWS));

    assertThat(json(result)).isEqualTo(json(train(spec(Map.of()).rounds(4).search(search))));
    assertThat(result.metrics().get("train")).containsOnlyKeys("rmse", "order");
  }

  /** Halves the rate after each round that it has seen, and stops after so many. */
  private static final class Counting implements TrainingCallback {
    final List<Boolean> restored = new ArrayList<>();
    final int rounds;

    Counting(int rounds) {
      this.rounds = rounds;
    }

    @Override
    public double eta(int iteration, double eta) {
      return eta / (1 << restored.size());
    }

    @Override
    public boolean stopsAfter(Progress progress) {
      restored.add(progress.isRestored());
      assertThat(progress.model().rounds()).isEqualTo(progress.iteration() + 1);
      assertThat(progress.history().get("train").get("rmse").getLast())
          .isEqualTo(progress.metrics().getFirst().value());
      return restored.size() == rounds;
    }
  }

  @Test
  void aCallbackWithStateGoesOnAfterARestart() {
    List<Checkpoint> saved = new ArrayList<>();
    Map<String, Object> dart = Map.of("one_drop", true);
    TrainingResult unbroken =
        SmallJob.trainer(spec(dart).callback(new Counting(4)))
            .checkpoints(Duration.ZERO, saved::add)
            .train(TRAINING);
    var again = new Counting(4);

    TrainingResult resumed =
        SmallJob.trainer(spec(dart).callback(again)).resume(saved.subList(0, 2)).train(TRAINING);

    assertThat(unbroken.model().rounds()).isEqualTo(4);
    assertThat(json(resumed)).isEqualTo(json(unbroken));
    assertThat(again.restored).containsExactly(true, true, false, false);
  }

  @Test
  void oneNodesCallbackStopsAllAndTheirFolds() {
    List<TrainingResult> results =
        ThreadCollective.run(
            2,
            gang ->
                SmallJob.trainer(
                        spec(Map.of())
                            .folds(Folds.of(2))
                            .callback(new Counting(gang.rank() == 1 ? 3 : 9)))
                    .collective(gang)
                    .train(Shards.share(TRAINING, gang)));

    assertThat(results)
        .allSatisfy(result -> assertThat(result.metrics().get("cv").get("rmse")).hasSize(3));
  }

  @Test
  void aRateMustBeValidAndTheSameOnAllNodes() {
    assertThat(failuresOnTwoNodes(rank -> spec(Map.of()).callback(choosing(rank))))
        .allSatisfy(failure -> assertThat(failure).hasMessageContaining("different values of eta"));
    assertThatThrownBy(() -> train(spec(Map.of()).callback(choosing(Double.NaN))))
        .hasMessage("a callback set eta to NaN for iteration 0; choose a number of at least 0");
  }

  @Test
  void whatCannotWorkIsRefusedBeforeTraining() {
    CustomMetric metric = CustomExamples.LARGEST_ERROR;

    assertThatThrownBy(() -> new CustomMetric("auc", MetricDirection.MAXIMIZE, _ -> 1))
        .hasMessageContaining("no built-in metric has");
    assertThatThrownBy(spec(Map.of()).metric(metric).metric(metric)::build)
        .hasMessageContaining("two custom metrics");
    assertThatThrownBy(spec(Map.of()).metric(metric).build()::checkRowsMayStay)
        .hasMessageContaining("may not leave the sites");
    assertThatThrownBy(
            spec(Map.of()).callback(choosing(1)).search(Search.builtIn().withTrials(2))::build)
        .hasMessageContaining("leave out the callbacks");
  }

  private static TrainingCallback choosing(double chosen) {
    return new TrainingCallback() {
      @Override
      public double eta(int iteration, double eta) {
        return chosen;
      }
    };
  }

  private static List<Throwable> failuresOnTwoNodes(IntFunction<TrainingSpec.Builder> specByRank) {
    return ThreadCollective.run(
        2,
        gang ->
            catchThrowable(
                () ->
                    SmallJob.trainer(specByRank.apply(gang.rank()))
                        .collective(gang)
                        .train(Shards.share(TRAINING, gang))));
  }
}
