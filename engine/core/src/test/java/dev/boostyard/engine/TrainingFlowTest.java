package dev.boostyard.engine;

import static dev.boostyard.engine.SameModelTest.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.Dictionary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Held-out rows, early stopping, and continuing. */
class TrainingFlowTest {
  private static final int ROWS = 1_000;
  private static final ColumnRoles ROLES = ColumnRoles.withLabel("y");

  private final Table table = noisy(1);

  @Test
  void validationFractionHoldsOutRowsByTheSeed() {
    TrainingResult first =
        new Trainer(spec(Map.of("seed", 1)).validationFraction(0.25).build()).train(table);
    TrainingResult second =
        new Trainer(spec(Map.of("seed", 2)).validationFraction(0.25).build()).train(table);

    assertThat(trainingRows(first)).isCloseTo(0.75f * ROWS, within(50f));
    assertThat(first.metrics().keySet()).containsExactly("train", "validation");
    assertThat(json(first)).isNotEqualTo(json(second));
  }

  @Test
  void withoutTrainingMetricsTheRestIsTheSame() {
    TrainingResult usual =
        new Trainer(spec(Map.of()).validationFraction(0.25).build()).train(table);
    TrainingResult without =
        new Trainer(spec(Map.of("training_metric", false)).validationFraction(0.25).build())
            .train(table);

    assertThat(without.metrics())
        .isEqualTo(Map.of("validation", usual.metrics().get("validation")));
    assertThat(json(without)).isEqualTo(json(usual));
  }

  @Test
  void aValidationGroupIsHeldOutWhole() {
    // The label is the group's own, and so is the only feature: one leaked row would give it away.
    float[] groups = Samples.floats(ROWS, row -> row % 40);
    float[] labels = new float[ROWS];
    IntStream.range(0, ROWS).forEach(row -> labels[row] = groups[row] % 2);
    Table grouped =
        Table.builder()
            .numbers("x", groups)
            .numbers("patient", groups)
            .numbers("y", labels)
            .build();
    var roles = ColumnRoles.builder().label("y").validationGroup("patient").build();

    TrainingResult result =
        new Trainer(
                TrainingSpec.builder(roles, Parameters.of(Map.of("max_depth", 0, "eta", 1)))
                    .validationFraction(0.3)
                    .rounds(5)
                    .build())
            .train(grouped);

    assertThat(trainingRows(result) % (ROWS / 40)).isZero();
    assertThat(result.model().featureNames()).containsExactly("x");
    assertThat(result.metrics().get("train").get("rmse").getLast()).isLessThan(0.01);
    assertThat(result.metrics().get("validation").get("rmse").getLast()).isGreaterThan(0.5);
  }

  @Test
  void earlyStoppingWatchesTheLastSetAndCutsTheModelAtItsBest() {
    TrainingSpec.Builder spec =
        spec(Map.of("eta", 0.5))
            .rounds(100)
            .evaluationSets(List.of("again", "fresh"))
            .earlyStoppingRounds(4);
    Map<String, Table> sets = Map.of("again", table, "fresh", noisy(2));

    TrainingResult cut = new Trainer(spec.build()).train(table, sets);
    TrainingResult whole = new Trainer(spec.keepAllRounds(true).build()).train(table, sets);

    List<Double> watched = cut.metrics().get("fresh").get("rmse");
    int best = watched.indexOf(Collections.min(watched));
    assertThat(watched).hasSize(best + 1 + 4);
    assertThat(cut.metrics().get("again")).isEqualTo(cut.metrics().get("train"));
    assertThat(Model.read(cut.model().toBytes(ModelFormat.JSON)).bestIteration()).hasValue(best);
    assertThat(cut.model().rounds()).isEqualTo(best + 1);
    assertThat(whole.model().rounds()).isEqualTo(watched.size());
    assertThat(whole.bestIteration()).hasValue(best);
  }

  @Test
  void continuingOnNewDataKeepsTreesAndCodesAndAppendsNewCategories() {
    Model first =
        new Trainer(spec(Map.of()).build()).train(cities(List.of("Oslo", "Lima"), 0)).model();
    Table later = cities(List.of("Oslo", "Accra"), 10);

    Model continued =
        new Trainer(spec(Map.of()).rounds(40).continueFrom(first).build()).train(later).model();

    assertThat(continued.categories(0)).containsExactly("Lima", "Oslo", "Accra");
    assertThat(continued.rounds()).isEqualTo(43);
    Table earlier = cities(List.of("Oslo", "Lima"), 0);
    for (int row = 0; row < 2; row++) {
      assertThat(continued.firstRounds(3).predict(earlier).value(row))
          .isEqualTo(first.predict(earlier).value(row));
      assertThat(continued.predict(later).value(row)).isCloseTo(10 + row, within(0.01f));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"auc", "mape"})
  void earlyStoppingOnAnUndefinedMetricIsAnError(String metric) {
    Table training = cities(List.of("Oslo", "Lima"), 0);
    var spec =
        spec(Map.of("eval_metric", metric)).evaluationSets(List.of("zeros")).earlyStoppingRounds(1);

    assertThatThrownBy(
            () ->
                new Trainer(spec.build())
                    .train(training, Map.of("zeros", Shards.select(training, 0, 2, 4))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("early stopping watches " + metric + " of zeros");
  }

  @Test
  void wholeNumbersAreTheSameCategoriesWithOrWithoutAFraction() {
    Table bare = cities(List.of("7", "12"), 0);
    Table withFraction = cities(List.of("7.0", "12.0"), 0);
    Model first = new Trainer(spec(Map.of()).build()).train(bare).model();
    var continuing = new Trainer(spec(Map.of()).continueFrom(first).build());

    TrainingResult evaluated =
        new Trainer(spec(Map.of()).evaluationSets(List.of("bare")).build())
            .train(withFraction, Map.of("bare", bare));

    assertThat(evaluated.model().toBytes(ModelFormat.JSON))
        .isEqualTo(first.toBytes(ModelFormat.JSON));
    assertThat(evaluated.metrics().get("bare")).isEqualTo(evaluated.metrics().get("train"));
    assertThat(json(continuing.train(withFraction))).isEqualTo(json(continuing.train(bare)));
  }

  @Test
  void newCategoriesKeepAnImportedIntegerTypeThatHoldsThem() {
    var int8 = new Dictionary(Dictionary.Kind.INTEGERS, List.of("1"), 9);

    assertThat(int8.extendedWith(List.of("127", "-128")).integerType()).isEqualTo(9);
    assertThat(int8.extendedWith(List.of("128")).integerType()).isEqualTo(Dictionary.INT64);
  }

  @Test
  void unnamedFeaturesAreFoundByTheirNumbersWhenContinuing() {
    float[] rising = Samples.floats(20, row -> row);
    float[] labels = Samples.floats(20, row -> row < 10 ? 0 : 1);
    var entries = new SparseRows(IntStream.rangeClosed(0, 20).toArray(), new int[20], rising);
    Model unnamed =
        new Trainer(spec(Map.of()).build())
            .train(Table.builder().sparse(2, entries).numbers("y", labels).build())
            .model();
    var continuing = new Trainer(spec(Map.of()).continueFrom(unnamed).build());

    Table inOrder =
        Table.builder()
            .numbers("f0", rising)
            .numbers("f1", new float[20])
            .numbers("y", labels)
            .build();
    Table swapped =
        Table.builder()
            .numbers("f1", new float[20])
            .numbers("f0", rising)
            .numbers("y", labels)
            .build();

    assertThat(json(continuing.train(swapped))).isEqualTo(json(continuing.train(inOrder)));
  }

  @Test
  void anEvaluationSetMayLackWeightsAndHoldNewCategories() {
    Table weighted =
        Table.builder()
            .categories("city", "Oslo", "Lima")
            .numbers("y", 0, 1)
            .numbers("w", 1, 3)
            .build();
    var roles = ColumnRoles.builder().label("y").weight("w").build();
    var spec =
        TrainingSpec.builder(roles, Parameters.of(Map.of("eta", 0, "eval_metric", "mae")))
            .rounds(1)
            .evaluationSets(List.of("june"));
    List<String> notes = new ArrayList<>();
    var listener =
        new TrainingListener() {
          @Override
          public void onNote(String note) {
            notes.add(note);
          }
        };

    TrainingResult result =
        new Trainer(spec.build())
            .listener(listener)
            .train(weighted, Map.of("june", cities(List.of("Oslo", "Accra"), 0)));

    assertThat(result.metrics().get("train").get("mae")).containsExactly(0.375);
    assertThat(result.metrics().get("june").get("mae")).containsExactly(0.5);
    assertThat(notes)
        .containsExactly(
            "Every row of evaluation set 'june' weighs 1, as it has no column 'w'",
            "25 cells of evaluation set 'june' count as missing, as training did not see their"
                + " categories");
  }

  @Test
  void anInterruptEndsTraining() {
    var listener =
        new TrainingListener() {
          @Override
          public void onRound(int round, int total, List<MetricValue> metrics) {
            Thread.currentThread().interrupt();
          }
        };

    assertThatThrownBy(
            () -> new Trainer(spec(Map.of()).build()).threads(1).listener(listener).train(table))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  private static TrainingSpec.Builder spec(Map<String, ?> parameters) {
    return TrainingSpec.builder(ROLES, Parameters.of(parameters)).rounds(3);
  }

  /** Squared error gives every row a hessian of 1. */
  private static float trainingRows(TrainingResult result) {
    return result.model().ensemble().members().getFirst().tree().hessianSums()[0];
  }

  private static Table noisy(long seed) {
    Samples samples = new Samples(ROWS, new Random(seed)).dense(6, 0);
    return samples.with("y", samples::noisySignal).table().build();
  }

  private static Table cities(List<String> two, int firstLabel) {
    return Table.builder()
        .categories(
            "city", IntStream.range(0, 50).mapToObj(row -> two.get(row % 2)).toArray(String[]::new))
        .numbers("y", Samples.floats(50, row -> firstLabel + row % 2))
        .build();
  }
}
