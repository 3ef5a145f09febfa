package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.ModelSignatures;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What an update must keep of the model that it changes. */
class UpdateTest {
  private static final int ROWS = 200;
  private static final Table RISING = table(row -> row + 9 * Math.sin(row));

  @Test
  void pruningAfterARefreshKeepsMonotoneConstraints() {
    Model model = train(Map.of("monotone_constraints", "(1)", "max_depth", 4), null, RISING);
    Table reversed = table(row -> row < 100 ? -20 * row : row);

    Model updated =
        train(
            Map.of(
                "process_type",
                "update",
                "updater",
                "refresh,prune",
                "refresh_leaf",
                false,
                "max_depth",
                2),
            model,
            reversed);

    assertThat(predictions(updated)).isSorted().isNotEqualTo(predictions(model));
  }

  @Test
  void pruningADartModelTwiceEqualsPruningItOnce() {
    Model dart = train(Map.of("rate_drop", 0.8, "max_depth", 4), null, RISING);

    Model twice = train(pruningTo(1), train(pruningTo(3), dart, RISING), RISING);

    assertThat(predictions(twice))
        .containsExactly(predictions(train(pruningTo(1), dart, RISING)), within(1e-3));
  }

  @Test
  void aModelThatStopsAtItsBestRoundIsUpdatedOnlyThatFar() {
    Ensemble all = train(Map.of(), null, RISING).ensemble();
    var attributes = Map.of(ModelSignatures.SCIKIT_LEARN, "{}", "best_iteration", "2");
    var wrapped = new Model(new Ensemble(all.header().withAttributes(attributes), all.rounds()));

    Model updated =
        train(
            Map.of("process_type", "update", "updater", "refresh", "refresh_leaf", false),
            wrapped,
            RISING);

    assertThat(updated.rounds()).isEqualTo(3);
    assertThat(predictions(updated)).isEqualTo(predictions(wrapped));
  }

  private static Map<String, ?> pruningTo(int depth) {
    return Map.of("process_type", "update", "updater", "prune", "max_depth", depth);
  }

  private static Model train(Map<String, ?> parameters, Model earlier, Table table) {
    var spec = TrainingSpec.builder(ColumnRoles.withLabel("y"), Parameters.of(parameters));
    return new Trainer((earlier == null ? spec.rounds(6) : spec.continueFrom(earlier)).build())
        .train(table)
        .model();
  }

  private static double[] predictions(Model model) {
    return IntStream.range(0, ROWS).mapToDouble(model.predict(RISING)::value).toArray();
  }

  private static Table table(IntToDoubleFunction label) {
    return Table.builder()
        .numbers("x", Samples.floats(ROWS, row -> row))
        .numbers("y", Samples.floats(ROWS, label))
        .build();
  }
}
