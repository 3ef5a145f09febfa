package dev.boostyard.engine;

import static dev.boostyard.engine.NumericTables.inChunks;
import static dev.boostyard.engine.NumericTables.sparse;
import static java.lang.Float.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class PartialDependenceTest {
  private static final FeatureSet NAMED =
      new FeatureSet(
          2, List.of("age", "plan"), Map.of(1, Dictionary.sorted(List.of("free", "pro", "team"))));

  private final Predictor predictor =
      new RandomModels(1, NAMED)
          .model(RandomModels.header(NAMED, ObjectiveKind.SQUARED_ERROR, 0), 10, 20, false)
          .predictor();

  private final Table rows =
      Table.builder()
          .numbers("age", 2, NaN, -0f, 0)
          .categories("plan", "team", null, "free", "team")
          .build();

  @Test
  void eachAverageIsTheMeanOfWhatChangedRowsPredict() {
    FeatureSet features = FeatureSet.unnamed(5);
    var random = new RandomModels(2, features);
    var header = RandomModels.header(features, ObjectiveKind.SOFTPROB, 0.1f, 0.2f);
    Predictor classes = random.model(header, 8, 30, false).predictor().rounds(Rounds.parse("1:7"));
    Table table = random.rows(2500);
    float[] firsts = {-1, NaN, 0.5f};
    float[] seconds = {0, 2};
    List<Axis> grid = List.of(Axis.numbers("f3", firsts), Axis.numbers("f1", seconds));
    var sizes = new Random(1);

    for (Table form : List.of(table, sparse(table), inChunks(table, () -> sizes.nextInt(700)))) {
      double[] predictions = classes.threads(3).partialDependence(form, grid).averages(1);
      double[] margins = classes.threads(1).partialDependenceOfMargins(form, grid).averages(1);

      assertThat(predictions).hasSize(6);
      for (int point = 0; point < predictions.length; point++) {
        Table changed = with(table, Map.of("f3", firsts[point / 2], "f1", seconds[point % 2]));
        assertThat(predictions[point]).isEqualTo(mean(classes::predict, changed, 1));
        assertThat(margins[point]).isEqualTo(mean(classes::margins, changed, 1));
      }
    }
  }

  @Test
  void eachRowKeepsItsBaseMargin() {
    Table.Builder offset =
        Table.builder().numbers("age", 1, 1).categories("plan", "pro", "pro").numbers("b", 10, 30);
    Predictor shifted = predictor.baseMargin("b");

    assertThat(shifted.partialDependence(offset.build(), "age").averages(0))
        .containsExactly(mean(shifted::predict, offset.build(), 0));
  }

  @Test
  void fewValuesAreAllTakenAndMissingComesLast() {
    PartialDependence found = predictor.partialDependence(rows, "age", "plan");

    assertThat(found.grid().get(0).toList()).containsExactly(0f, 2f, null);
    assertThat(found.grid().get(1).toList()).containsExactly("free", "team", null);
    assertThat(found.averages(0)).hasSize(9);
  }

  @Test
  void aColumnOfMostlyOneValueIsSpannedWhole() {
    float[] ages = new float[100];
    System.arraycopy(new float[] {1, 3, 8}, 0, ages, 0, 3);
    Table table = Table.builder().numbers("age", ages).categories("plan", new String[100]).build();

    assertThat(predictor.axis(table, "age", 3).toList()).containsExactly(0f, 4f, 8f);
  }

  @Test
  void aBadGridIsRefusedByName() {
    Axis age = Axis.numbers("age", new float[1001]);
    Axis plan = Axis.categories("plan", new String[1000]);

    assertRefused(() -> predictor.partialDependence(rows, "agee"), "did you mean 'age'?");
    assertRefused(() -> predictor.partialDependence(rows), "has 0 features; give one or two");
    assertRefused(() -> predictor.partialDependence(rows, "age", "age"), "'age' twice");
    assertRefused(() -> predictor.axis(rows, "age", 1), "points is 1; choose from 2 to 1000");
    assertRefused(() -> over(age, plan), "has 1001000 points");
    assertRefused(() -> over(Axis.numbers("age")), "no values for 'age'");
    assertRefused(() -> over(Axis.numbers("age", 1 / 0f)), "the value Infinity");
    assertRefused(() -> over(Axis.categories("age", "old")), "is numeric in the model");
    assertRefused(() -> over(Axis.categories("plan", "por")), "did you mean 'pro'?");
    assertRefused(
        () -> predictor.partialDependence(new Table(rows.schema(), List.of()), "age"),
        "there are none");
  }

  @Test
  void anInterruptCancels() {
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> over(Axis.numbers("age", 1)))
          .isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private void over(Axis... grid) {
    var _ = predictor.partialDependence(rows, List.of(grid));
  }

  private static void assertRefused(ThrowingCallable call, String message) {
    assertThatExceptionOfType(InvalidInputException.class)
        .isThrownBy(call)
        .withMessageContaining(message);
  }

  private static Table with(Table table, Map<String, Float> constants) {
    Table.Builder changed = Table.builder();
    for (int i = 0; i < table.schema().fields().size(); i++) {
      String name = table.schema().names().get(i);
      float[] values = NumericTables.columns(table).get(i).clone();
      if (constants.containsKey(name)) {
        Arrays.fill(values, constants.get(name));
      }
      changed.column(name, new Column.Numbers(values));
    }
    return changed.build();
  }

  private static double mean(Function<Table, Prediction> predict, Table table, int output) {
    Prediction prediction = predict.apply(table);
    double sum = 0;
    for (int row = 0; row < prediction.rows(); row++) {
      sum += prediction.value(row, output);
    }
    return sum / prediction.rows();
  }
}
