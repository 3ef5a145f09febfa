package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.TrainingSpec;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The manual's rules for labels and infinite values, from the text of a file on. */
class TrainingFromFilesTest {
  private static DataReader labelled(String... labels) {
    return DataReader.of(
        source(
            IntStream.range(0, labels.length)
                .mapToObj(row -> row + "," + labels[row] + "\n")
                .collect(Collectors.joining("", "x,y\n", ""))));
  }

  private static TrainingSpec.Builder job(String objective) {
    return TrainingSpec.builder(
        ColumnRoles.withLabel("y"),
        Parameters.of(Map.of("objective", objective, "min_child_weight", 0, "eta", 1)));
  }

  @ParameterizedTest
  @CsvSource({
    "binary:logistic, yes no yes no, no yes, yes no yes no",
    "binary:logistic, 1 -1 -1 1, -1 1, 1 -1 -1 1",
    "binary:logistic, TRUE false False true, False TRUE, TRUE False False TRUE",
    "multi:softprob, 9 3 10 3, 3 9 10, 9 3 10 3"
  })
  void classesAreSortedAndComeBack(String objective, String cells, String classes, String back) {
    DataReader data = labelled(cells.split(" "));

    Model model = Fixtures.train(data, job(objective));

    assertThat(String.join(" ", model.classLabels())).isEqualTo(classes);
    assertThat(String.join(" ", model.predict(data.read()).labels())).isEqualTo(back);
  }

  @Test
  void aMissingLabelIsRefusedUnlessItsRowIsToBeDropped() {
    DataReader gappy = labelled("1", "5", "2", "NA");

    assertThatThrownBy(() -> Fixtures.train(gappy, job("reg:squarederror")))
        .hasMessageContainingAll("'y'", "row 4", "drop_missing_labels");
    assertThat(
            Fixtures.train(gappy, job("reg:squarederror").dropMissingLabels(true))
                .toBytes(ModelFormat.JSON))
        .isEqualTo(
            Fixtures.train(labelled("1", "5", "2"), job("reg:squarederror"))
                .toBytes(ModelFormat.JSON));
  }

  @Test
  void anInfiniteValueIsRefusedUnlessItIsCalledMissing() {
    var data = DataReader.of(source("x,y\n1,1\n-Inf,2\n3,3\n"));

    assertThatThrownBy(() -> Fixtures.train(data, "y"))
        .hasMessageContainingAll("'x'", "-Infinity", "row 2");
    assertThatThrownBy(() -> Fixtures.train(data, "x")).hasMessageContainingAll("'x'", "row 2");
    assertThat(Fixtures.read(data.options(Fixtures.options("missing=inf,-inf"))))
        .containsExactly("x|y", "1|1", "-|2", "3|3");
  }

  @Test
  void tooManyCategoriesAreRefusedByName() {
    String rows =
        IntStream.range(0, 65_536)
            .mapToObj(row -> "c" + row + ",1\n")
            .collect(Collectors.joining());

    assertThatThrownBy(() -> Fixtures.train(DataReader.of(source("id,y\n" + rows)), "y"))
        .hasMessageContainingAll("'id'", "65535");
  }
}
