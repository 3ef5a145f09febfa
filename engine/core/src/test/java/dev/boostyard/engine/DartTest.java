package dev.boostyard.engine;

import static dev.boostyard.engine.Likeness.assertClose;
import static dev.boostyard.engine.SameModelTest.json;
import static dev.boostyard.engine.SmallJob.OTHER_ROWS;
import static dev.boostyard.engine.SmallJob.TRAINING;
import static dev.boostyard.engine.SmallJob.rmse;
import static dev.boostyard.engine.SmallJob.spec;
import static dev.boostyard.engine.SmallJob.train;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What XGBoost cannot referee, since it draws other drops. */
class DartTest {
  private static final Map<String, Object> DART = Map.of("rate_drop", 0.3, "eta", 0.8);

  /** The model after each round, and the margins that the round's gradients were taken at. */
  private static final class Recorder implements TrainingCallback, CustomObjective {
    final List<Ensemble> models = new ArrayList<>();
    final List<float[]> margins = new ArrayList<>();

    @Override
    public Derivatives differentiate(ScoredRows rows) {
      margins.add(rows.margins()[0].clone());
      return CustomExamples.fairLoss(rows);
    }

    @Override
    public boolean stopsAfter(Progress progress) {
      models.add(progress.model().ensemble());
      return false;
    }

    static Recorder of(Map<String, ?> parameters, int rounds) {
      var recorder = new Recorder();
      train(spec(parameters).rounds(rounds).objective(recorder).callback(recorder));
      return recorder;
    }

    /** The trees before a round, by whether it changed their weight. */
    Map<Boolean, List<Member>> byDropped(int round) {
      List<Member> after = models.get(round).members();
      return models.get(round - 1).members().stream()
          .collect(Collectors.partitioningBy(member -> !after.contains(member)));
    }
  }

  @Test
  void aRoundSeesJustTheTreesWhoseWeightItKeeps() {
    Recorder run = Recorder.of(DART, 20);
    for (int round = 1; round < 20; round++) {
      Map<Boolean, List<Member>> trees = run.byDropped(round);
      var kept = new Model(new Ensemble(run.models.getFirst().header(), List.of(trees.get(false))));
      Prediction expected = kept.predictor().margins(TRAINING);
      for (int row = 0; row < expected.rows(); row++) {
        assertClose("round " + round, run.margins.get(round)[row], expected.value(row, 0));
      }
      int dropped = trees.get(true).size();
      assertClose(
          "the new weight",
          run.models.get(round).members().getLast().weight(),
          dropped == 0 ? 1 : 1 / (dropped + 0.8));
    }
  }

  @Test
  void treesAreDroppedAndRoundsSkippedAtTheGivenRates() {
    int rounds = 200;
    Recorder run =
        Recorder.of(
            Map.of("rate_drop", 0.2, "skip_drop", 0.4, "one_drop", true, "max_depth", 1), rounds);
    int skipped = 0;
    int dropped = 0;
    int candidates = 0;
    for (int round = 1; round < rounds; round++) {
      int count = run.byDropped(round).get(true).size();
      skipped += count == 0 ? 1 : 0;
      dropped += count;
      candidates += count == 0 ? 0 : round;
    }
    // Three standard deviations of each.
    assertThat((double) skipped / rounds).isCloseTo(0.4, within(0.105));
    assertThat((double) dropped / candidates).isCloseTo(0.2, within(0.012));
  }

  @Test
  void weightedSamplingDropsHeavierTrees() {
    assertThat(excessWeightOfDropped("weighted")).isGreaterThan(1.1);
    assertThat(excessWeightOfDropped("uniform")).isBetween(0.95, 1.05);
  }

  /** The dropped trees' mean weight, as a multiple of that of all trees. */
  private static double excessWeightOfDropped(String sampleType) {
    Recorder run =
        Recorder.of(Map.of("rate_drop", 0.1, "sample_type", sampleType, "max_depth", 1), 150);
    var ratios = new DoubleSummaryStatistics();
    for (int round = 1; round < 150; round++) {
      double mean =
          run.models.get(round - 1).members().stream()
              .mapToDouble(Member::weight)
              .average()
              .orElseThrow();
      run.byDropped(round).get(true).forEach(member -> ratios.accept(member.weight() / mean));
    }
    return ratios.getAverage();
  }

  @Test
  void earlyStoppingKeepsTheWeightsOfTheBestRound() {
    TrainingResult stopped =
        SmallJob.trainer(
                spec(DART).rounds(100).earlyStoppingRounds(8).evaluationSets(List.of("other")))
            .train(TRAINING, Map.of("other", OTHER_ROWS));
    int best = stopped.bestIteration().orElseThrow();
    List<Double> curve = stopped.metrics().get("other").get("rmse");

    assertThat(curve).hasSize(best + 9);
    assertClose(
        "rmse", rmse(stopped.model().predict(OTHER_ROWS), OTHER_ROWS, _ -> true), curve.get(best));
    assertThat(stopped.model().ensemble().rounds())
        .usingRecursiveComparison()
        .isEqualTo(train(spec(DART).rounds(best + 1)).model().ensemble().rounds());
  }

  @Test
  void outOfFoldPredictionsHaveTheFoldsScoresAtTheBestRound() {
    Model earlier = SmallJob.trainer(spec(DART).rounds(3)).train(OTHER_ROWS).model();
    TrainingResult result =
        train(
            spec(Map.of())
                .continueFrom(earlier)
                .rounds(100)
                .earlyStoppingRounds(5)
                .folds(Folds.of(3))
                .outOfFold(true));
    OutOfFold rows = result.outOfFold().orElseThrow();
    int best = result.bestIteration().orElseThrow() - earlier.rounds();

    assertThat(result.model().ensemble().members().getFirst().weight())
        .isLessThan(earlier.ensemble().members().getFirst().weight());
    for (int fold = 1; fold <= 3; fold++) {
      Optional<String> name = Optional.of(Integer.toString(fold));
      assertClose(
          "fold " + fold,
          rmse(rows.prediction(), TRAINING, row -> rows.fold(row).equals(name)),
          result.metrics().get(Folds.setOf(fold)).get("rmse").get(best));
    }
  }

  @Test
  void aSearchCanVaryTheDropsAndScoresThemAsFoldsDo() {
    Search search =
        Search.builtIn()
            .withMethod(Search.Method.GRID)
            .withChoices("rate_drop", 0.3, 0.6)
            .withChoices("normalize_type", "tree", "forest");
    TrainingResult searched =
        train(
            spec(Map.of("max_depth", 1, "eta", 0.05)).rounds(12).folds(Folds.of(2)).search(search));
    Trial winner = searched.winner().orElseThrow();
    TrainingResult plain =
        train(spec(searched.parameters().given()).rounds(winner.rounds()).folds(Folds.of(2)));

    assertThat(searched.trials().stream().map(Trial::scores).distinct()).hasSize(4);
    assertThat(json(searched)).contains("weight_drop").isEqualTo(json(plain));
    assertThat(plain.metrics().get(Folds.MEAN_SET).get("rmse").getLast()).isEqualTo(winner.score());
  }

  @Test
  void withoutARateNothingIsDroppedAndTheLogSaysSo() {
    var idle =
        spec(Map.of("booster", "dart", "skip_drop", 0.5, "sample_type", "weighted")).rounds(3);

    assertThat(json(train(idle))).isEqualTo(json(train(spec(Map.of()).rounds(3))));
    assertThat(SmallJob.notesOf(idle))
        .contains("Dart drops no trees unless rate_drop or one_drop is set");
  }
}
