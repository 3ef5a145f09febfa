package dev.boostyard.engine;

import static dev.boostyard.engine.SameModelTest.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClassLabelsTest {
  private static final int ROWS_PER_CLASS = 20;

  @Test
  void textChoosesTheObjectiveAndComesBackInPredictions() {
    Table two = withText("yes", "no");
    Model binary = trainer(Map.of()).train(two).model();
    Model multiclass = trainer(Map.of()).train(withText("é", "b", "Z")).model();

    assertThat(binary.objective()).isEqualTo("binary:logistic");
    assertThat(binary.classLabels()).containsExactly("no", "yes");
    assertThat(binary.predict(two).labels()).startsWith("yes").endsWith("no");
    assertThat(multiclass.objective()).isEqualTo("multi:softprob");
    assertThat(multiclass.classLabels()).containsExactly("Z", "b", "é");
  }

  @Test
  void otherWholeNumbersBecomeClassesInAscendingOrder() {
    Model binary =
        trainer(Map.of("objective", "binary:logistic")).train(withNumbers(1, -1)).model();
    Model multiclass =
        trainer(Map.of("objective", "multi:softprob")).train(withNumbers(10, 3, 9)).model();

    assertThat(binary.classLabels()).containsExactly("-1", "1");
    assertThat(multiclass.classLabels()).containsExactly("3", "9", "10");
  }

  @Test
  void classNumbersStandWhenNumClassAllowsForAbsentOnes() {
    Table table = withNumbers(0, 3);
    Model model =
        trainer(Map.of("objective", "multi:softmax", "num_class", 4)).train(table).model();

    assertThat(model.predict(table).value(ROWS_PER_CLASS)).isEqualTo(3);
  }

  @Test
  void aNodeMayLackAClassOrHaveNoRows() {
    Table table = withText("a", "b", "c");
    Trainer trainer = trainer(Map.of());
    List<Table> shards = ThreadCollective.run(3, gang -> Shards.share(table, gang));

    List<String> models =
        ThreadCollective.run(
            4,
            gang ->
                json(
                    trainer
                        .collective(gang)
                        .train(
                            gang.rank() == 0
                                ? new Table(table.schema(), List.of())
                                : shards.get(gang.rank() - 1))));

    assertThat(models).containsOnly(json(trainer.train(table)));
  }

  @Test
  void labelsThatDifferOnlyInCaseOrSpacingAreClassesOnlyIfTheyAreCounted() {
    for (String twin : List.of("Not Paid", "not  paid", "notpaid")) {
      Table table = withText("not paid", "paid", twin);

      assertThatThrownBy(() -> trainer(Map.of()).train(table))
          .hasMessageContainingAll("differ only in letter case or spacing", twin, "num_class to 3");
      assertThat(trainer(Map.of("num_class", 3)).train(table).model().classLabels()).hasSize(3);
    }
  }

  @Test
  void classesThatFloatsWouldMergeAreRefused() {
    Table table = Table.builder().numbers("x", 1, 2).numbers("y", 20240101, 20240201).build();

    assertThatThrownBy(() -> trainer(Map.of("objective", "binary:logistic")).train(table))
        .hasMessageContaining("make the column categorical");
  }

  @Test
  void theWrongNumberOfClassesIsRefusedWithTheirNames() {
    assertThatThrownBy(
            () ->
                trainer(Map.of("objective", "binary:logistic")).train(withText("yes", "no", "Yes")))
        .hasMessage(
            "binary:logistic needs 2 classes here, but label 'y' has 3: 'Yes', 'no', 'yes'");
    assertThatThrownBy(
            () -> trainer(Map.of("objective", "reg:squarederror")).train(withText("yes", "no")))
        .hasMessage("label column 'y' holds text, but reg:squarederror needs numbers");
  }

  private static Trainer trainer(Map<String, ?> parameters) {
    return new Trainer(
        TrainingSpec.builder(ColumnRoles.withLabel("y"), Parameters.of(parameters))
            .rounds(5)
            .build());
  }

  private static Table withText(String... classes) {
    int rows = classes.length * ROWS_PER_CLASS;
    return Table.builder()
        .numbers("x", Samples.floats(rows, row -> row))
        .categories(
            "y",
            IntStream.range(0, rows)
                .mapToObj(row -> classes[row / ROWS_PER_CLASS])
                .toArray(String[]::new))
        .build();
  }

  private static Table withNumbers(int... classes) {
    int rows = classes.length * ROWS_PER_CLASS;
    return Table.builder()
        .numbers("x", Samples.floats(rows, row -> row))
        .numbers("y", Samples.floats(rows, row -> classes[row / ROWS_PER_CLASS]))
        .build();
  }
}
