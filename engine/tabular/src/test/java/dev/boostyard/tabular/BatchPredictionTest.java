package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.options;
import static dev.boostyard.tabular.Fixtures.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.Model;
import dev.boostyard.engine.data.Column;
import dev.boostyard.tabular.BatchPrediction.Extra;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BatchPredictionTest {
  private static final Model MODEL =
      Fixtures.train(
          DataReader.of(source("age,area,y\n20,EU,=a\n30,NA,b\n40,EU,c\n50,AS,b\n"))
              .options(options("default_missing=false")),
          "y");

  private record Result(List<String> lines, List<String> warnings) {}

  private static Result predict(Model model, String text, Set<Extra> extras, String... keep) {
    var batch = new BatchPrediction(model, UnaryOperator.identity(), extras, List.of(keep));
    DataReader data = DataReader.of(source(text)).threads(2);
    DataIndex index = batch.scan(data);
    var out = new StringWriter();
    List<String> warnings = batch.write(data, index, out);
    assertThat(batch.rehearse(data, index)).isEqualTo(warnings);
    return new Result(out.toString().lines().toList(), warnings);
  }

  @Test
  void aRowIsTheSameAloneAndAmongManyWithOtherColumnsInAnotherOrder() {
    Set<Extra> all = EnumSet.allOf(Extra.class);
    List<String> areas = List.of("EU", "AS", "");
    String many =
        IntStream.range(0, 100_000)
            .mapToObj(row -> row + "," + areas.get(row % 3) + ",x," + row % 60 + "\n")
            .collect(Collectors.joining("", "id,area,other,age\n", ""));

    List<String> lines = predict(MODEL, many, all, "id").lines();

    assertThat(lines).hasSize(100_001);
    for (int row : new int[] {0, 25, 65_537, 99_998}) {
      String alone = "age,id,area\n%d,%d,%s\n".formatted(row % 60, row, areas.get(row % 3));
      assertThat(predict(MODEL, alone, all, "id").lines())
          .containsExactly(lines.getFirst(), lines.get(row + 1));
    }
  }

  @Test
  void veryWideResultsComeAFewRowsAtATime() {
    Model wide = Fixtures.train(DataReader.of(source("1 5:1 699999:1\n3 5:2\n9 7:1\n")), "label");
    String rows = "0 5:1\n0 7:1\n0 5:2 699999:4\n";

    List<String> lines = predict(wide, rows, Set.of(Extra.CONTRIBUTIONS)).lines();

    assertThat(lines).hasSize(4);
    assertThat(
            predict(wide, "0 5:2 699999:4\n", Set.of(Extra.CONTRIBUTIONS))
                .lines()
                .getLast()
                .equals(lines.getLast()))
        .isTrue();
  }

  @Test
  void neitherKeptCellsNorLabelsNorNamesCanBecomeFormulas() {
    List<String> lines = predict(MODEL, "@id,age,area\n=1+1,20,EU\n", Set.of(), "@id").lines();

    assertThat(lines.getFirst())
        .isEqualTo("'@id,prediction_0,prediction_1,prediction_2,predicted_label");
    assertThat(lines.getLast()).startsWith("'=1+1,").endsWith(",'=a");
  }

  @Test
  void warnsOfUnseenCategories() {
    Result result = predict(MODEL, "age,area\n30,Mars\n30,\n30,Mars\n30,NA\n", Set.of());

    assertThat(Set.copyOf(result.lines().subList(1, 4))).hasSize(1);
    assertThat(result.warnings())
        .containsExactly(
            "column 'area' has categories that the model does not know, taken as missing (rows:"
                + " 2)");
  }

  @Test
  void warnsWhereAnOptionMakesAKnownCategoryMissing() {
    var batch = new BatchPrediction(MODEL, UnaryOperator.identity(), Set.of(), List.of());
    DataReader data =
        DataReader.of(source("age,area\n30,NA\n")).options(options("default_missing=true"));

    assertThat(batch.rehearse(data, batch.scan(data)))
        .singleElement()
        .asString()
        .startsWith(
            "column 'area': the model knows the category 'NA', but here it is read as missing");
  }

  @Test
  void aRehearsalFindsWhatWouldStopThePredictions() {
    var strict =
        new BatchPrediction(MODEL, p -> p.refuseUnseenCategories(true), Set.of(), List.of());
    String start = "age,area\n" + "30,EU\n".repeat(70_000);

    for (String last : List.of("30,Mars", "inf,EU")) {
      DataReader data = DataReader.of(source(start + last));
      assertThatThrownBy(() -> strict.rehearse(data, strict.scan(data)))
          .hasMessageContaining("data.csv, line 70002");
    }
    assertThatThrownBy(() -> predict(MODEL, "age,aera\n1,EU\n", Set.of()))
        .hasMessageContaining("'area'");
    assertThatThrownBy(() -> predict(MODEL, "age,area\n1,EU\n", Set.of(), "age", "age"))
        .hasMessage("keep would give the output two columns 'age'");
  }

  /** By number, the parts that some ranges of numbers give. */
  private static Map<Integer, String> parts(
      BatchPrediction batch, DataReader data, OutputFormat format, int... bounds)
      throws IOException {
    Map<Integer, String> parts = new TreeMap<>();
    var file = new ByteArrayOutputStream();
    var inMemory =
        new OutputParts() {
          @Override
          public OutputFormat format() {
            return format;
          }

          @Override
          public long rowsPerPart() {
            return 30_000;
          }

          @Override
          public OutputStream open(int number) {
            file.reset();
            return file;
          }

          @Override
          public void finished(int number) {
            parts.put(
                number, file.size() + " bytes, hashed " + Arrays.hashCode(file.toByteArray()));
          }
        };
    DataIndex index = batch.scan(data);
    for (int i = 1; i < bounds.length; i++) {
      batch.writeParts(data, index, bounds[i - 1], bounds[i], inMemory);
    }
    return parts;
  }

  @ParameterizedTest
  @EnumSource(OutputFormat.class)
  void aPartIsTheSameWhicheverOthersAreWrittenWithIt(OutputFormat format) throws IOException {
    var batch = new BatchPrediction(MODEL, UnaryOperator.identity(), Set.of(), List.of("id"));
    String rows =
        IntStream.range(0, 70_000)
            .mapToObj(row -> row + ",EU," + row % 60 + "\n")
            .collect(Collectors.joining("", "id,area,age\n", ""));
    DataReader data = DataReader.of(source(rows));

    assertThat(parts(batch, data, format, 0, 3))
        .containsOnlyKeys(0, 1, 2)
        .isEqualTo(parts(batch, data.threads(2), format, 0, 1, 2, 3));
  }

  @Test
  void parquetHasTheCellsOfCsvButTextAsItIs() throws IOException {
    String rows = "id,age,area\n007,20,EU\n,30,NA\n=1+1,50,AS\n";
    Set<Extra> all = EnumSet.allOf(Extra.class);
    var batch = new BatchPrediction(MODEL, UnaryOperator.identity(), all, List.of("id"));
    DataReader data = DataReader.of(source(rows));
    var file = new ByteArrayOutputStream();

    batch.write(data, batch.scan(data), OutputFormat.PARQUET, file);

    DataReader parquet = DataReader.of(ByteSource.of("a.parquet", file.toByteArray()));
    DataReader csv =
        DataReader.of(source(String.join("\n", predict(MODEL, rows, all, "id").lines())));
    assertThat(parquet.scan().schema().names()).isEqualTo(csv.scan().schema().names());
    assertThat(parquet.preview(parquet.scan(), 3))
        .extracting(List::getFirst)
        .containsExactly("007", "", "=1+1");
    assertThat(numbersIn(parquet))
        .isNotEmpty()
        .usingRecursiveComparison()
        .isEqualTo(numbersIn(csv));
  }

  private static List<Column> numbersIn(DataReader data) {
    return data.read().chunks().getFirst().columns().stream()
        .filter(Column.Numbers.class::isInstance)
        .toList();
  }

  @Test
  void namesAreCheckedEvenWhereTheModelNeedsAnotherScan() {
    var batch = new BatchPrediction(MODEL, UnaryOperator.identity(), Set.of(), List.of("id"));

    batch.check(DataReader.of(source("id,age,area\n1,2,NA\n")).scan(), OutputFormat.CSV);
    assertThatThrownBy(
            () ->
                batch.check(
                    DataReader.of(source("key,age,area\n1,2,NA\n")).scan(), OutputFormat.CSV))
        .hasMessageContaining("kept column 'id'");
    assertThatThrownBy(
            () -> batch.check(DataReader.of(source("id,age\n1,2\n")).scan(), OutputFormat.CSV))
        .hasMessageContaining("'area'");
  }
}
