package dev.boostyard.engine;

import static dev.boostyard.engine.CrossValidationTest.refuses;
import static dev.boostyard.engine.SameModelTest.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.data.Table;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A search's trials depend on the seed alone, and its winner is an ordinary model. */
class SearchTest {
  private static final ColumnRoles ROLES = ColumnRoles.withLabel("y");
  private static final Table TABLE = table();

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("scenarios", 10)).map(i -> 7 * i);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void anyGangFindsThePlainWinnerThroughARestart(int seed) {
    Search search = TuningCase.search().withMethod(List.of(Search.Method.values()).get(seed % 3));
    var tuning =
        new TuningCase(
            seed,
            spec ->
                (seed % 2 == 0 ? spec.folds(Folds.of(2)).outOfFold(true) : spec).search(search));

    assertThat(tuning.plain().trials()).hasSize(6);
    tuning.check(1 + seed % 3, false, "cpu");
    tuning.check(3 - seed % 3, true, "cpu");
  }

  @Test
  void withOnlyANumberOfTrialsItBeatsTheDefaultsAndTrainsTheWinnerPlainly() {
    TrainingResult result = search(Map.of("colsample_bytree", 1), Search.builtIn().withTrials(12));
    Trial winner = result.winner().orElseThrow();

    assertThat(result.trials())
        .extracting(Trial::number)
        .isEqualTo(IntStream.rangeClosed(1, 12).boxed().toList());
    assertThat(result.trials())
        .extracting(trial -> trial.parameters().get("eta"))
        .containsOnly(0.1, 0.025);
    assertThat(result.trials())
        .noneMatch(trial -> trial.parameters().containsKey("colsample_bytree"));
    TrainingResult defaults = train(spec(Map.of()).folds(Folds.of(5)));
    assertThat(winner.score())
        .isLessThan(Collections.min(defaults.metrics().get("cv").get("rmse")));

    TrainingSpec.Builder alone = spec(winner.parameters()).rounds(winner.rounds());
    assertThat(json(result)).isEqualTo(json(train(alone)));
    assertThat(train(alone.folds(Folds.of(5))).metrics().get("cv").get("rmse").getLast())
        .isEqualTo(winner.score());
  }

  @Test
  void aTrialThatCannotBeatAnEarlierBatchIsPruned() {
    Search search =
        Search.builtIn()
            .withTrials(12)
            .withMethod(Search.Method.GRID)
            .withChoices("eta", 0.1, 1.5)
            .withRange("lambda", 1, 2);

    List<Trial> trials =
        train(spec(Map.of("max_depth", 3)).earlyStoppingRounds(60).search(search)).trials();

    assertThat(trials.subList(0, 4)).extracting(Trial::status).containsOnly(Trial.Status.COMPLETE);
    assertThat(trials.subList(4, 12))
        .filteredOn(trial -> trial.parameters().get("eta").equals(1.5))
        .isNotEmpty()
        .allMatch(
            trial -> trial.status() == Trial.Status.PRUNED && trial.curve().getLast().round() < 60);
    assertThat(Trial.ranked(trials).getFirst().status()).isEqualTo(Trial.Status.COMPLETE);
  }

  @Test
  void whatAContinuedModelPassesOnIsStillSearched() {
    Model tuned = search(Map.of(), Search.builtIn().withTrials(1)).model();

    List<Trial> trials =
        train(spec(Map.of()).continueFrom(tuned).search(Search.builtIn().withTrials(3))).trials();

    assertThat(trials)
        .extracting(trial -> trial.parameters().get("max_depth"))
        .containsExactly(6, 3, 9);
  }

  @Test
  void aValidationFractionScoresTrialsAndThenRejoinsTheRest() {
    TrainingResult result =
        train(spec(Map.of()).validationFraction(0.3).search(Search.builtIn().withTrials(2)));
    Trial winner = result.winner().orElseThrow();

    assertThat(winner.scores()).hasSize(1);
    assertThat(json(result))
        .isEqualTo(json(train(spec(winner.parameters()).rounds(winner.rounds()))));
  }

  @Test
  void aTimeBudgetOnlyCutsTheSequenceShort() {
    Search search = Search.builtIn().withTrials(4);

    List<Trial> cut = search(Map.of(), search.withTimeBudget(Duration.ofNanos(1))).trials();

    assertThat(cut).hasSize(1);
    assertThat(TuningCase.timeless(cut.getFirst()))
        .isEqualTo(TuningCase.timeless(search(Map.of(), search).trials().getFirst()));
  }

  @Test
  void aGridTriesEachCombinationOnceAndASmallSpaceEndsEarly() {
    Search small =
        Search.builtIn().withRange("max_depth", 1, 3).withChoices("learning_rate", "0.5", 1);

    for (Search search : List.of(small.withMethod(Search.Method.GRID), small.withTrials(50))) {
      assertThat(search(Map.of(), search).trials())
          .extracting(trial -> trial.parameters().values().toString())
          .containsExactlyInAnyOrder(
              "[0.5, 1]", "[0.5, 2]", "[0.5, 3]", "[1.0, 1]", "[1.0, 2]", "[1.0, 3]");
    }
  }

  @Test
  void aMetricToMaximiseIsMaximised() {
    Search search =
        Search.builtIn().withTrials(3).withMetric("auc").withChoices("gamma", 0, 3, 1e9);
    Table classes =
        new Samples(300, new Random(1))
            .dense(3, 1)
            .with("y", row -> row % 2)
            .with("hint", row -> row % 2 + row % 7)
            .table()
            .build();

    TrainingResult result =
        new Trainer(spec(Map.of("objective", "binary:logistic")).search(search).build())
            .train(classes);

    assertThat(result.trials())
        .extracting(Trial::score)
        .contains(0.5)
        .allMatch(auc -> auc <= result.winner().orElseThrow().score());
    assertThat(result.winner().orElseThrow().score()).isGreaterThan(0.5);
  }

  @Test
  void aFailedTrialDoesNotFailTheSearchUnlessAllDo() {
    Trainer trainer =
        new Trainer(
            spec(Map.of())
                .search(Search.builtIn().withTrials(2).withChoices("eta", 0.3, 1e30))
                .build());

    for (TrainingResult result :
        ThreadCollective.run(
            2, gang -> trainer.collective(gang).train(Shards.share(TABLE, gang)))) {
      assertThat(result.trials())
          .extracting(Trial::status)
          .containsExactlyInAnyOrder(Trial.Status.COMPLETE, Trial.Status.FAILED);
      assertThat(result.trials())
          .extracting(Trial::error)
          .anyMatch(error -> error != null && error.contains("outgrown"));
      assertThat(result.parameters().given()).containsEntry("eta", 0.3);
    }
    refuses(
        () -> search(Map.of("eta", 1e30), Search.builtIn().withTrials(2)),
        "every trial failed; the first because the");
  }

  @Test
  void impossibleSearchesAreRefusedWithTheCause() {
    Search two = Search.builtIn().withTrials(2);

    refuses(() -> search(Map.of(), Search.builtIn()), "a number of trials or a time budget");
    refuses(() -> two.withTrials(0), "from 1 to 1000");
    refuses(() -> search(Map.of(), two.withRange("eta", 0.3, 0.1)), "from 0.3 to 0.1, is empty");
    refuses(() -> search(Map.of(), two.withLogRange("alpha", 0, 1)), "must start above 0");
    refuses(() -> search(Map.of(), two.withRange("subsample", 0.5, 2)), "subsample is 2.0");
    refuses(() -> search(Map.of(), two.withRange("max_depth", 1.5, 4)), "an integer");
    refuses(() -> search(Map.of(), two.withChoices("eta")), "0 choices");
    refuses(() -> search(Map.of(), two.withChoices("max_dept", 1)), "max_depth");
    refuses(() -> search(Map.of(), two.withChoices("max_bin", 16, 64)), "binned once");
    refuses(
        () -> search(Map.of(), two.withRange("huber_slope", 1, 2)),
        "no effect on reg:squarederror");
    refuses(
        () -> search(Map.of("learning_rate", 1), two.withRange("eta", 0, 1)),
        "both given and searched");
    refuses(() -> search(Map.of(), two.withMetric("mlogloss")), "cannot score");
  }

  private static TrainingResult search(Map<String, ?> given, Search search) {
    return train(spec(given).search(search));
  }

  private static TrainingSpec.Builder spec(Map<String, ?> parameters) {
    return TrainingSpec.builder(ROLES, Parameters.of(parameters));
  }

  private static TrainingResult train(TrainingSpec.Builder spec) {
    return new Trainer(spec.build()).threads(2).train(TABLE);
  }

  private static Table table() {
    var samples = new Samples(400, new Random(0)).dense(5, 0);
    return samples.with("y", samples::noisySignal).table().build();
  }
}
