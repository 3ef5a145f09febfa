package dev.boostyard.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a model's file passes on to training that continues it, and which of its rounds predict. */
class InheritanceTest {
  private static final ColumnRoles ROLES = ColumnRoles.withLabel("y");
  private static final Table ROWS =
      Table.builder()
          .numbers("x", 1, 2, 3, 4, 5, 6)
          .numbers("z", 1, 1, 2, 2, 3, 3)
          .numbers("y", 1, 9, 2, 8, 3, 9)
          .build();

  private final List<String> notes = new ArrayList<>();

  private Model train(Map<String, Object> parameters, int rounds, Model earlier) {
    var spec = TrainingSpec.builder(ROLES, Parameters.of(parameters)).rounds(rounds);
    var listener =
        new TrainingListener() {
          @Override
          public void onNote(String note) {
            notes.add(note);
          }
        };
    Model model =
        new Trainer((earlier == null ? spec : spec.continueFrom(earlier)).build())
            .listener(listener)
            .train(ROWS)
            .model();
    return Model.read(model.toBytes(ModelFormat.UBJSON));
  }

  private static Model edited(Model model, String pattern, String replacement) {
    return Model.read(json(model).replaceFirst(pattern, replacement).getBytes(UTF_8));
  }

  private static String json(Model model) {
    return new String(model.toBytes(ModelFormat.JSON), UTF_8);
  }

  @Test
  void everyTreeParameterIsInheritedAndLogged() {
    Map<String, Object> parameters =
        Map.of(
            "eta",
            0.05,
            "monotone_constraints",
            Map.of("x", 1),
            "interaction_constraints",
            "[[\"x\"],[\"z\"]]",
            "grow_policy",
            "lossguide",
            "feature_weights",
            "1,3",
            "colsample_bytree",
            0.5,
            "lambda",
            1e-7,
            "seed",
            -9_000_000_000L);

    Model continued = train(Map.of(), 5, train(parameters, 5, null));

    assertThat(notes)
        .singleElement()
        .asString()
        .startsWith("Inherited")
        .contains("eta=0.05", "monotone_constraints=[1]");
    assertThat(json(continued)).isEqualTo(json(train(parameters, 10, null)));
  }

  @Test
  void whatIsGivenTakesThePlaceOfWhatWouldBeInherited() {
    Model first =
        train(Map.of("eta", 0.05, "monotone_constraints", "(1,0)", "max_depth", 2), 2, null);

    Model continued = train(Map.of("learning_rate", 0.3, "monotone_constraints", "()"), 2, first);

    assertThat(notes).containsExactly("Inherited from the model to continue: max_depth=2");
    assertThat(continued.treeParameters().orElseThrow().given()).isEqualTo(Map.of("max_depth", 2));
  }

  @Test
  void equalSettingsGiveEqualBytes() {
    assertThat(
            json(train(Map.of("eta", 0.3, "monotone_constraints", "(1,0)", "nthread", 1), 2, null)))
        .isEqualTo(json(train(Map.of("monotone_constraints", Map.of("x", 1)), 2, null)));
  }

  @Test
  void aFileWithoutParametersIsSaidToHaveNone() {
    train(
        Map.of(), 1, edited(train(Map.of("eta", 0.05), 2, null), "boostyard_parameters", "other"));

    assertThat(notes).singleElement().asString().contains("has no record of its tree parameters");
  }

  @Test
  void onlyTheFilesOfScikitLearnWrappersStopAtTheirBestRound() {
    Model model = train(Map.of(), 6, null);
    Model booster = edited(model, "\"attributes\":\\{", "$0\"best_iteration\":\"1\",");
    Model wrapped = edited(booster, "\"attributes\":\\{", "$0\"scikit_learn\":\"{}\",");
    float all = model.predict(ROWS).value(0);
    float best = model.firstRounds(2).predict(ROWS).value(0);

    assertThat(all).isNotEqualTo(best);
    assertThat(booster.predict(ROWS).value(0)).isEqualTo(all);
    assertThat(booster.predictor().rounds(Rounds.BEST).predict(ROWS).value(0)).isEqualTo(best);
    assertThat(wrapped.predict(ROWS).value(0)).isEqualTo(best);
    assertThat(wrapped.predictor().leaves(ROWS).indices(0)).hasSize(2);
    assertThat(wrapped.predictor().rounds(Rounds.parse("all")).predict(ROWS).value(0))
        .isEqualTo(all);
    assertThat(wrapped.predictor().rounds(Rounds.parse("2")).predict(ROWS).value(0))
        .isEqualTo(best);
  }

  @ParameterizedTest
  @CsvSource({
    "best, without early stopping",
    "7, the model has 6",
    "3:3, holds no round",
    "0, holds no round",
    "last, must be best"
  })
  void roundsThatTheModelLacksAreRefused(String rounds, String message) {
    Predictor predictor = train(Map.of(), 6, null).predictor();

    assertThatThrownBy(() -> predictor.rounds(Rounds.parse(rounds))).hasMessageContaining(message);
  }

  @Test
  void aCheckpointOfRowsThatAreNowReadDifferentlyIsRefused() {
    var trainer =
        new Trainer(TrainingSpec.builder(ROLES, Parameters.of(Map.of())).rounds(4).build());
    List<Checkpoint> saved = new ArrayList<>();
    trainer.checkpoints(Duration.ZERO, saved::add).train(ROWS);
    Table reread =
        Table.builder()
            .numbers("x", 6, 5, 4, 3, 2, 1)
            .numbers("z", 1, 1, 2, 2, 3, 3)
            .numbers("y", 1, 9, 2, 8, 3, 9)
            .build();

    assertThatThrownBy(() -> trainer.resume(saved.subList(0, 2)).train(reread))
        .hasMessageContaining("the checkpoint is of other data");
  }
}
