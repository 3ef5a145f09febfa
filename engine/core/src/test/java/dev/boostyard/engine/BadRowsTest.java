package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.boostyard.engine.data.Table;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value that training cannot take fails every node alike, with the value and its row. */
class BadRowsTest {
  private static final int ROWS = 30;

  @ParameterizedTest(name = "{0}: {1} = {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          reg:squarederror    | y      | NaN      | label 'y' is missing
          reg:squarederror    | y      | Infinity | label 'y' is Infinity, but reg:squarederror needs finite labels
          reg:squaredlogerror | y      | -1       | label 'y' is -1, but reg:squaredlogerror needs labels above -1
          binary:logistic     | y      | 2        | label 'y' is 2, but binary:logistic needs labels from 0 to 1
          count:poisson       | y      | -0.5     | label 'y' is -0.5, but count:poisson needs labels of at least 0
          reg:tweedie         | y      | -3       | label 'y' is -3, but reg:tweedie needs labels of at least 0
          multi:softprob      | y      | 0.5      | label 'y' is 0.5, but multi:softprob needs whole labels from 0 to 2
          rank:ndcg           | y      | 32       | label 'y' is 32, but rank:ndcg needs whole labels from 0 to 31
          rank:map            | y      | 2        | label 'y' is 2, but rank:map needs labels of 0 or 1
          rank:ndcg           | weight | 3        | its weight is 3, but row 21 of the same qid has 1
          reg:squarederror    | weight | -1       | weight 'weight' is -1, but it must be finite and at least 0
          reg:squarederror    | weight | NaN      | weight 'weight' is missing
          reg:squarederror    | margin | NaN      | base_margin 'margin' is missing
          reg:squarederror    | x      | Infinity | feature 'x' is Infinity
          """)
  void theFirstBadRowIsNamed(String objective, String column, float value, String problem) {
    var roles =
        ColumnRoles.builder()
            .label("y")
            .weight("weight")
            .features(List.of("x"))
            .qid(objective.startsWith("rank") ? "query" : null)
            .baseMargin(column.equals("margin") ? List.of("margin") : List.of());
    var trainer =
        new Trainer(
            TrainingSpec.builder(roles.build(), Parameters.of(Map.of("objective", objective)))
                .build());
    Table table = table(column, value);

    List<InvalidInputException> failures =
        ThreadCollective.run(
            3,
            gang ->
                catchThrowableOfType(
                    InvalidInputException.class,
                    () -> trainer.collective(gang).train(Shards.share(table, gang))));

    assertThat(failures)
        .allSatisfy(
            failure ->
                assertThat(failure)
                    .hasMessageStartingWith("row 23 of the training data: " + problem));
  }

  @Test
  void anEvaluationSetIsNamed() {
    var spec =
        TrainingSpec.builder(
                ColumnRoles.withLabel("y"), Parameters.of(Map.of("objective", "count:poisson")))
            .evaluationSets(List.of("june"))
            .build();

    assertThatThrownBy(() -> new Trainer(spec).train(table("y", 1), Map.of("june", table("y", -2))))
        .hasMessageStartingWith("row 23 of evaluation set 'june': label 'y' is -2");
  }

  @Test
  void boundsMustAscend() {
    var spec =
        TrainingSpec.builder(
                ColumnRoles.builder().labelBounds("y", "weight").build(), Parameters.of(Map.of()))
            .build();

    assertThatThrownBy(() -> new Trainer(spec).train(table("y", 5)))
        .hasMessageStartingWith("row 23 of the training data: the label bounds are 5 and 1");
  }

  @Test
  void missingLabelsCanBeDropped() {
    var spec =
        TrainingSpec.builder(ColumnRoles.withLabel("y"), Parameters.of(Map.of()))
            .rounds(1)
            .dropMissingLabels(true)
            .build();

    Model model = new Trainer(spec).train(table("y", Float.NaN)).model();

    assertThat(model.ensemble().members().getFirst().tree().hessianSums()[0]).isEqualTo(ROWS - 2);
  }

  @ParameterizedTest
  @CsvSource({"1e30, 1e15", "0.3, 1e30"})
  void overflowIsAnErrorAndNoModel(double eta, float label) {
    var spec =
        TrainingSpec.builder(ColumnRoles.withLabel("y"), Parameters.of(Map.of("eta", eta))).build();

    assertThatThrownBy(() -> new Trainer(spec).train(table("y", label)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("outgrown 32-bit floats");
  }

  @Test
  void aCutQueryIsRefusedWhereRowsMayNotMove() {
    var roles = ColumnRoles.builder().label("y").qid("query").build();
    var trainer =
        new Trainer(
            TrainingSpec.builder(roles, Parameters.of(Map.of("objective", "rank:ndcg")))
                .rounds(2)
                .build());
    Table table = table("y", 1);

    // Queries have ten rows: three nodes leave them whole, and two cut one.
    assertThat(
            ThreadCollective.run(
                3,
                false,
                gang -> trainer.collective(gang).train(Shards.share(table, gang)).model().rounds()))
        .containsOnly(2);
    assertThat(
            ThreadCollective.run(
                2,
                false,
                gang ->
                    catchThrowableOfType(
                        InvalidInputException.class,
                        () -> trainer.collective(gang).train(Shards.share(table, gang)))))
        .allSatisfy(failure -> assertThat(failure).hasMessageContaining("rows may not move"));
  }

  @Test
  void coxIsRefusedWhereRowsMayNotMove() {
    var parameters = Parameters.of(Map.of("objective", "survival:cox"));
    var trainer = new Trainer(TrainingSpec.builder(ColumnRoles.withLabel("y"), parameters).build());

    assertThat(
            ThreadCollective.run(
                2,
                false,
                gang ->
                    catchThrowableOfType(
                        InvalidInputException.class,
                        () -> trainer.collective(gang).train(Shards.share(table("y", 1), gang)))))
        .allSatisfy(
            failure ->
                assertThat(failure)
                    .hasMessageStartingWith("Cox regression needs values of single rows"));
  }

  @Test
  void nodesWithDifferentParametersAreRefused() {
    Table table = table("y", 1);

    assertThat(
            ThreadCollective.run(
                2,
                gang -> {
                  var spec =
                      TrainingSpec.builder(
                              ColumnRoles.withLabel("y"),
                              Parameters.of(Map.of("seed", gang.rank())))
                          .build();
                  return catchThrowableOfType(
                      InvalidInputException.class,
                      () -> new Trainer(spec).collective(gang).train(Shards.share(table, gang)));
                }))
        .allSatisfy(
            failure -> assertThat(failure).hasMessageStartingWith("rank 1 differs from rank 0"));
  }

  /** Sound, but for rows 23 and 29 of one column. */
  private static Table table(String spoilt, float value) {
    Map<String, float[]> columns =
        Map.of(
            "x", Samples.floats(ROWS, row -> row),
            "y", Samples.floats(ROWS, row -> row % 2),
            "weight", Samples.floats(ROWS, _ -> 1),
            "margin", new float[ROWS],
            "query", Samples.floats(ROWS, row -> Math.floorDiv(row, 10)));
    columns.get(spoilt)[22] = value;
    columns.get(spoilt)[28] = value;
    Table.Builder table = Table.builder();
    List.of("x", "y", "weight", "margin", "query")
        .forEach(name -> table.numbers(name, columns.get(name)));
    return table.build();
  }
}
