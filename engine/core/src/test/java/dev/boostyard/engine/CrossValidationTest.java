package dev.boostyard.engine;

import static dev.boostyard.engine.SameModelTest.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.binning.RowSubset;
import dev.boostyard.engine.internal.boosting.PreparedData;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Folds are ordinary models of their own rows, and are dealt alike on any gang. */
class CrossValidationTest {
  private static final int ROWS = 600;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("scenarios", 20));
  }

  private static TrainingSpec.Builder threeFolds(TrainingSpec.Builder spec) {
    return spec.folds(Folds.of(3)).outOfFold(true);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void anyGangGetsThePlainResultThroughARestart(int seed) {
    var tuning = new TuningCase(seed, spec -> threeFolds(spec).rounds(10).earlyStoppingRounds(1));

    tuning.check(1 + seed % 3, false, "cpu");
    tuning.check(3 - seed % 3, true, "cpu");
  }

  /** The oracle copies a fold's training rows, so it cannot have seen another row's label. */
  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aFoldPredictsAsAModelOfItsTrainingRowsAlone(int seed) {
    var scenario = new Scenario(seed);
    TrainingResult result = scenario.train(new Trainer(threeFolds(scenario.spec()).build()));
    OutOfFold scores = result.outOfFold().orElseThrow();

    try (var session = new Trainer(scenario.spec().build()).openSession()) {
      PreparedData data = session.load(() -> scenario.training, _ -> scenario.evaluation);
      assertThat(json(result)).isEqualTo(json(session.train(data, RowSubset.ALL)));
      for (String fold : List.of("1", "2", "3")) {
        RowSubset others = row -> !scores.fold((int) row).equals(Optional.of(fold));
        Prediction expected = session.train(data, others).model().predict(scenario.training);
        assertThat(rowsOf(scores, fold)).isNotEmpty();
        for (int row : rowsOf(scores, fold)) {
          assertThat(scores.prediction().values(row))
              .as("%s", scenario)
              .isEqualTo(expected.values(row));
        }
      }
    }
  }

  @Test
  void earlyStoppingWatchesTheMeanAndCutsModelAndPredictionsThere() {
    TrainingResult result =
        train(
            spec(roles(), Map.of("eta", 0.9))
                .folds(Folds.of(4))
                .outOfFold(true)
                .rounds(60)
                .earlyStoppingRounds(3));

    List<Double> means = result.metrics().get("cv").get("rmse");
    int best = means.indexOf(Collections.min(means));
    assertThat(means).hasSize(best + 4);
    assertThat(result.model().rounds()).isEqualTo(best + 1);
    OutOfFold scores = result.outOfFold().orElseThrow();
    double[] errors = new double[4];
    for (int fold = 1; fold <= 4; fold++) {
      errors[fold - 1] =
          Math.sqrt(
              rowsOf(scores, "" + fold).stream()
                  .mapToDouble(row -> Math.pow(scores.prediction().value(row) - label(row), 2))
                  .average()
                  .orElseThrow());
      assertThat(result.metrics().get("fold_" + fold).get("rmse").get(best))
          .isCloseTo(errors[fold - 1], within(1e-6));
    }
    double mean = Arrays.stream(errors).average().orElseThrow();
    double variance =
        Arrays.stream(errors).map(error -> Math.pow(error - mean, 2)).average().orElseThrow();
    assertThat(means.get(best)).isCloseTo(mean, within(1e-6));
    assertThat(result.metrics().get("cv_std").get("rmse").get(best))
        .isCloseTo(Math.sqrt(variance), within(1e-6));
  }

  @Test
  void randomFoldsAreEqualInSizeAndFollowTheSeed() {
    OutOfFold first = deal(roles(), 7);
    OutOfFold second =
        train(spec(roles(), Map.of("seed", 1)).folds(Folds.of(7)).outOfFold(true))
            .outOfFold()
            .orElseThrow();

    assertThat(IntStream.rangeClosed(1, 7).map(fold -> rowsOf(first, "" + fold).size()))
        .containsOnly(85, 86);
    assertThat(rowsOf(first, "1")).isNotEqualTo(rowsOf(second, "1"));
  }

  @Test
  void everyFoldHasItsShareOfEachClass() {
    OutOfFold scores = deal(ColumnRoles.builder().label("kind"), 5);

    for (int fold = 1; fold <= 5; fold++) {
      assertThat(rowsOf(scores, "" + fold)).hasSize(ROWS / 5).filteredOn(row -> row < 5).hasSize(1);
    }
    assertThat(scores.prediction().labels()).contains("usual");
  }

  @Test
  void groupsStayWholeAndNoFoldIsEmptyHoweverUnequalTheyAre() {
    OutOfFold scores = deal(roles().validationGroup("shop"), 4);

    assertThat(
            IntStream.range(0, ROWS).mapToObj(row -> shop(row) + " " + scores.fold(row)).distinct())
        .hasSize(4);
    assertThat(IntStream.range(0, ROWS).mapToObj(scores::fold).distinct()).hasSize(4);
  }

  @Test
  void foldsInTimeLearnOnlyFromThePast() {
    OutOfFold scores = deal(ColumnRoles.builder().label("day_again").foldTime("day"), 5);

    for (int row = 0; row < ROWS; row++) {
      int slice = day(row) / 10;
      assertThat(scores.fold(row))
          .isEqualTo(slice == 0 ? Optional.empty() : Optional.of("" + slice));
      if (slice > 0) {
        assertThat(scores.prediction().value(row)).isLessThan(10 * slice);
      }
    }
  }

  @Test
  void aColumnNamesTheFoldsAndIsNoFeature() {
    TrainingResult result = train(spec(roles().foldColumn("shop"), Map.of()).outOfFold(true));

    assertThat(rowsOf(result.outOfFold().orElseThrow(), "2")).containsExactly(2);
    assertThat(result.model().featureNames()).doesNotContain("shop");
  }

  @Test
  void sitesThatKeepTheirRowsGetThePooledScores() {
    Trainer trainer =
        new Trainer(spec(ColumnRoles.builder().label("kind"), Map.of()).folds(Folds.of(3)).build());

    List<String> sites =
        ThreadCollective.run(
            3,
            false,
            gang ->
                TuningCase.outcome(trainer.collective(gang).train(Shards.share(table(), gang))));

    assertThat(sites).containsOnly(TuningCase.outcome(trainer.train(table())));
  }

  @Test
  void nodesWhoseColumnsStandInAnotherOrderAreRefused() {
    Trainer trainer = new Trainer(spec(roles(), Map.of()).folds(Folds.of(2)).build());
    Table first = Table.builder().numbers("x", 1, 2).numbers("y", 3, 4).build();
    Table second = Table.builder().numbers("y", 3, 4).numbers("x", 1, 2).build();

    ThreadCollective.run(
        2,
        gang -> {
          refuses(
              () ->
                  trainer
                      .collective(gang)
                      .train(Shards.share(gang.rank() == 0 ? first : second, gang)),
              "differ in their columns");
          return gang.rank();
        });
  }

  @Test
  void impossibleFoldsAreRefusedWithTheCause() {
    refuses(
        () -> deal(roles().validationGroup("shop"), 5),
        "5 folds need at least 5 groups in 'shop', but there are only 4");
    refuses(
        () -> deal(ColumnRoles.builder().label("kind"), 6), "class 'rare' has only 5 of the rows");
    refuses(() -> deal(roles().foldTime("shop"), 4), "at least 5 different times");
    refuses(() -> deal(roles().foldTime("kind"), 4), "must hold numbers");
    refuses(() -> deal(roles().foldColumn("shop"), 3), "'shop' has 4 values");
    refuses(() -> deal(roles().foldColumn("x"), 3), "too many values");
    refuses(() -> deal(roles().foldColumn("shop").qid("day"), 4), "another fold than its query");
    refuses(() -> deal(roles().foldColumn("shop").foldTime("day"), 4), "keep one");
    refuses(() -> deal(roles(), 1), "from 2 to 100");
    refuses(() -> train(spec(roles(), Map.of()).folds(new Folds(3, true))), "one label of classes");
    refuses(() -> train(spec(roles().foldTime("day"), Map.of())), "needs a number of folds");
    refuses(() -> train(spec(roles(), Map.of()).outOfFold(true)), "out_of_fold needs folds");
    refuses(() -> threeFolds(spec(roles(), Map.of())).build().checkRowsMayStay(), "may not leave");
    refuses(
        () -> threeFolds(spec(roles(), Map.of())).evaluationSets(List.of("cv")).build(),
        "is taken");
  }

  static void refuses(Runnable request, String cause) {
    assertThatThrownBy(request::run)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(cause);
  }

  private static List<Integer> rowsOf(OutOfFold scores, String fold) {
    return IntStream.range(0, scores.rows())
        .filter(row -> scores.fold(row).equals(Optional.of(fold)))
        .boxed()
        .toList();
  }

  private static OutOfFold deal(ColumnRoles.Builder roles, int folds) {
    return train(spec(roles, Map.of()).folds(Folds.of(folds)).outOfFold(true))
        .outOfFold()
        .orElseThrow();
  }

  private static ColumnRoles.Builder roles() {
    return ColumnRoles.builder().label("y");
  }

  private static TrainingSpec.Builder spec(ColumnRoles.Builder roles, Map<String, ?> parameters) {
    return TrainingSpec.builder(roles.build(), Parameters.of(parameters)).rounds(3);
  }

  private static TrainingResult train(TrainingSpec.Builder spec) {
    return new Trainer(spec.build()).train(table());
  }

  private static float label(int row) {
    return (float) (Math.sin(row / 50.0) + new Random(row * 7919L).nextGaussian() / 2);
  }

  private static int shop(int row) {
    return Math.min(row, 3);
  }

  private static int day(int row) {
    return row * 7 % 60;
  }

  private static Table table() {
    return Table.builder()
        .numbers("x", Samples.floats(ROWS, row -> row))
        .numbers("y", Samples.floats(ROWS, CrossValidationTest::label))
        .numbers("shop", Samples.floats(ROWS, CrossValidationTest::shop))
        .numbers("day", Samples.floats(ROWS, CrossValidationTest::day))
        .numbers("day_again", Samples.floats(ROWS, CrossValidationTest::day))
        .categories(
            "kind",
            IntStream.range(0, ROWS)
                .mapToObj(row -> row < 5 ? "rare" : "usual")
                .toArray(String[]::new))
        .build();
  }
}
