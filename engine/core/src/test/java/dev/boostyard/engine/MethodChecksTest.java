package dev.boostyard.engine;

import static dev.boostyard.engine.SameModelTest.json;
import static dev.boostyard.engine.SmallJob.OTHER_ROWS;
import static dev.boostyard.engine.SmallJob.TRAINING;
import static dev.boostyard.engine.SmallJob.notesOf;
import static dev.boostyard.engine.SmallJob.spec;
import static dev.boostyard.engine.SmallJob.train;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.Table;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MethodChecksTest {
  private static final Map<String, Object> VECTORS =
      Map.of(
          "multi_strategy",
          "multi_output_tree",
          "objective",
          "reg:quantileerror",
          "quantile_alpha",
          "0.2,0.8");
  private static final Map<String, Object> REFRESH =
      Map.of("process_type", "update", "updater", "refresh");

  @ParameterizedTest
  @CsvSource({
    "tree_method, approx, approx",
    "tree_method, exact, exact",
    "updater, 'grow_colmaker,prune', exact"
  })
  void otherTreeMethodsTrainAsHistWithANote(String name, String value, String method) {
    var other = spec(Map.of(name, value)).rounds(2);

    assertThat(json(train(other))).isEqualTo(json(train(spec(Map.of()).rounds(2))));
    assertThat(notesOf(other))
        .anyMatch(note -> note.startsWith("The " + method + " method trains as hist"));
  }

  @Test
  void vectorLeavesAreRefusedOnAGpu() {
    assertRefused(
        spec(Map.of("multi_strategy", "multi_output_tree", "device", "cuda")),
        "does not train on a GPU");
  }

  @Test
  void aContinuedModelKeepsItsKindOfLeaves() {
    Model model = train(spec(VECTORS).rounds(2)).model();

    assertThat(train(spec(Map.of()).continueFrom(model).rounds(1)).model().trees()).isEqualTo(3);
    assertRefused(
        spec(Map.of("multi_strategy", "one_output_per_tree")).continueFrom(model),
        "the model to continue has multi_output_tree");
    assertRefused(spec(REFRESH).continueFrom(model), "has vector leaves");
  }

  @Test
  void anUpdateTakesAllOfTheModelsRoundsUnlessToldOtherwise() {
    Model model = train(spec(Map.of("eta", 0.5)).rounds(4)).model();

    Model same = train(spec(REFRESH).continueFrom(model)).model();

    assertSamePredictions(same, model);
    assertThat(notesOf(spec(REFRESH).continueFrom(model).rounds(3)))
        .contains("Only the first 3 of the model's 4 rounds are updated and kept");
    assertRefused(spec(REFRESH).continueFrom(model).rounds(5), "has 4 rounds");
    assertRefused(spec(Map.of("process_type", "update")).continueFrom(model), "needs an updater");
    assertRefused(
        spec(REFRESH).continueFrom(model).search(Search.builtIn().withTrials(2)),
        "a search grows new trees");
  }

  @Test
  void refreshingOnlyStatisticsKeepsADartModelsPredictions() {
    Model dart = train(spec(Map.of("rate_drop", 0.5)).rounds(6)).model();
    var statistics =
        spec(Map.of("process_type", "update", "updater", "refresh", "refresh_leaf", false));

    Model refreshed = SmallJob.trainer(statistics.continueFrom(dart)).train(OTHER_ROWS).model();

    assertThat(refreshed.ensemble().members().getFirst().tree().hessianSums()[0]).isEqualTo(200);
    assertSamePredictions(refreshed, dart);
  }

  private static void assertSamePredictions(Model actual, Model expected) {
    assertThat(marginsOf(actual)).containsExactly(marginsOf(expected));
  }

  private static float[] marginsOf(Model model) {
    Prediction margins = model.predictor().margins(TRAINING);
    return Samples.floats(margins.rows(), margins::value);
  }

  @Test
  void leavesThatNoNewRowReachesCanStillBeExplained() {
    Model model = train(spec(Map.of()).rounds(3)).model();
    Table few = Shards.select(TRAINING, 0, 1, 2);

    Model refreshed = SmallJob.trainer(spec(REFRESH).continueFrom(model)).train(few).model();

    Contributions parts = refreshed.predictor().contributions(TRAINING);
    Prediction margins = refreshed.predictor().margins(TRAINING);
    for (int row = 0; row < margins.rows(); row++) {
      double sum = parts.bias(row, 0);
      for (float part : parts.values(row, 0)) {
        sum += part;
      }
      Likeness.assertClose("row " + row, sum, margins.value(row, 0));
    }
  }

  @Test
  void aRefreshDoesNotBreakMonotoneConstraintsInSilence() {
    Table table = Table.builder().numbers("x", 1, 2, 3, 4).numbers("y", 1, 2, 3, 4).build();
    Model model =
        SmallJob.trainer(spec(Map.of("monotone_constraints", "(1)")).rounds(1))
            .train(table)
            .model();

    assertRefused(spec(REFRESH).continueFrom(model), "would break monotone_constraints");
  }

  private static void assertRefused(TrainingSpec.Builder spec, String message) {
    assertThatThrownBy(spec::build)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }
}
