package dev.boostyard.tabular;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.engine.Axis;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Interactions;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.PartialDependence;
import dev.boostyard.engine.Prediction;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Table;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Interactions and partial dependence as CSV, for a model of three classes. */
class ExplanationFilesTest {
  private static final int ROWS = 120;

  private DataReader data;
  private Table table;
  private Model model;
  private final StringWriter out = new StringWriter();

  @BeforeEach
  void train(@TempDir Path folder) throws IOException {
    var csv = new StringBuilder("value,day,=plan,y\n");
    for (int row = 0; row < ROWS; row++) {
      String plan = row % 7 < 3 ? "@home" : "pro";
      LocalDate day = LocalDate.of(2024, 1, 1).plusDays(row % 10);
      csv.append("=%d,%s,%s,c%d\n".formatted(row, day, plan, row % 7 < 3 ? row % 10 / 4 : 1));
    }
    data = DataReader.of(Files.writeString(folder.resolve("rows.csv"), csv));
    table = data.read();
    var roles = ColumnRoles.builder().label("y").features(List.of("day", "=plan")).build();
    var parameters = Parameters.of(Map.of("objective", "multi:softprob"));
    model = new Trainer(TrainingSpec.builder(roles, parameters).build()).train(table).model();
  }

  private BatchInteractions interactions() {
    return new BatchInteractions(model, model.predictor(), data, data.scan());
  }

  private List<String[]> lines() {
    return out.toString().lines().skip(1).map(line -> line.split(",", -1)).toList();
  }

  @Test
  void aRowsLinesAddUpToItsMargins() throws IOException {
    interactions().write(List.of("y"), out);

    assertThat(out.toString())
        .startsWith("row,y,output,feature,other_feature,value\n1,c0,0,,,")
        .contains("\n120,c2,2,day,'=plan,");
    double[][] sums = new double[ROWS][3];
    for (String[] line : lines()) {
      sums[Integer.parseInt(line[0]) - 1][Integer.parseInt(line[2])] += Double.parseDouble(line[5]);
    }
    Prediction margins = model.predictor().margins(table);
    for (int row = 0; row < ROWS; row++) {
      for (int output = 0; output < 3; output++) {
        assertThat(sums[row][output]).isCloseTo(margins.value(row, output), within(1e-5));
      }
    }
    assertThatThrownBy(() -> interactions().write(List.of("value"), out))
        .hasMessageContaining("two columns");
  }

  @Test
  void aSummaryRanksPairsByTheirMeanAbsoluteValue() throws IOException {
    interactions().writeSummary(out);

    Interactions all = model.predictor().interactions(table);
    List<Double> means = new ArrayList<>();
    for (String[] line : lines()) {
      int output = Integer.parseInt(line[0]);
      double sum =
          IntStream.range(0, ROWS).mapToDouble(i -> Math.abs(all.values(i, output)[0][1])).sum();
      assertThat(Double.parseDouble(line[3])).isCloseTo(sum / ROWS, within(1e-6));
      means.add(sum);
    }
    assertThat(means.reversed()).hasSize(3).isSorted();
  }

  @Test
  void aGridTakesDatesAndKeepsCategoriesText() throws IOException {
    Axis days = axis(List.of("2024-01-02", ""));
    PartialDependence found =
        model
            .predictor()
            .partialDependence(table, List.of(days, model.predictor().axis(table, "=plan", 2)));

    Grids.write(found, "mean", out);

    assertThat(out.toString()).startsWith("day,'=plan,mean_0,mean_1,mean_2\n");
    assertThat(lines())
        .map(line -> line[0] + " " + line[1])
        .containsExactly("19724.0 '@home", "19724.0 pro", " '@home", " pro");
    assertThat(Float.parseFloat(lines().get(1)[3])).isEqualTo((float) found.averages(1)[1]);
    assertThatThrownBy(() -> axis(List.of("soon"))).hasMessageContaining("values of 'day'");
  }

  private Axis axis(List<String> days) {
    return Grids.readAxis(model, model.signature(), "day", days, _ -> {});
  }
}
