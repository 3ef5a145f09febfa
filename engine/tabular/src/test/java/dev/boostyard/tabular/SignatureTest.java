package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.lines;
import static dev.boostyard.tabular.Fixtures.options;
import static dev.boostyard.tabular.Fixtures.source;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Table;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** New rows are read as the training rows were, with no option given again. */
class SignatureTest {
  private record Scores(List<Long> values, List<String> warnings) {}

  /** Fits each row's label, and has been through a file. */
  private static Model train(String text, String label, String... settings) {
    TrainingSpec spec = spec(label).build();
    return fit(spec, reader(text, settings));
  }

  private static TrainingSpec.Builder spec(String label) {
    var exact = Parameters.of(Map.of("eta", 1, "lambda", 0, "min_child_weight", 0));
    return TrainingSpec.builder(ColumnRoles.withLabel(label), exact).rounds(3);
  }

  private static Model fit(TrainingSpec spec, DataReader data) {
    Table rows = data.readShare(Collective.alone(), spec::schemaToRead);
    return Model.read(new Trainer(spec).threads(1).train(rows).model().toBytes(ModelFormat.JSON));
  }

  private static DataReader reader(String text, String... settings) {
    return DataReader.of(source(lines(text.replace('→', '\t')))).options(options(settings));
  }

  /** From the file, and from its stored index where it can be scanned without the model. */
  private static Scores score(Model model, String text, String... settings) {
    var batch = new BatchPrediction(model, UnaryOperator.identity(), Set.of(), List.of());
    DataReader data = reader(text, settings);
    Scores fromFile = score(batch, data, batch.scan(data));
    DataIndex stored;
    try {
      stored = DataIndex.fromBytes(data.scan().toBytes()).orElseThrow();
    } catch (InvalidInputException _) {
      return fromFile;
    }
    assertThat(score(batch, data, batch.fit(data, stored))).isEqualTo(fromFile);
    return fromFile;
  }

  private static Scores score(BatchPrediction batch, DataReader data, DataIndex index) {
    var out = new StringWriter();
    List<String> warnings = new ArrayList<>(batch.notes(index));
    warnings.addAll(batch.write(data, index, out));
    return new Scores(
        out.toString().lines().skip(1).map(line -> Math.round(Double.parseDouble(line))).toList(),
        warnings);
  }

  private static List<Long> numbers(String text) {
    return Stream.of(text.split(" ")).map(Long::valueOf).toList();
  }

  @ParameterizedTest(name = "{0}: {2}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          x,y / 1,1 / 2,2 / -999,50                  | missing=-999    | id,x / a,1 / b,-999 / c,-999.0 / d,  | 1 50 50 50
          x,y / 1,1 / 2,2 / ?,50                     | missing=?       | id,x / a,? / b,? / c,2               | 50 50 2
          x;y / 0;1 / 2,5;2 / -999,0;50              | missing=-999,0  | x,k / 0,a / -999,a                   | 1 50
          x;y / 9;1 / 2,5;2 / -99,9;50               | missing=-99,9   | x,k / 9,a / -99.9,a                  | 1 50
          x,y / 1,1 / 98,50 / 99,50 / 200,2          | missing=98,99   | x,k / 98,a / 99,a / 200,a            | 50 50 2
          x,y / EU,1 / NA,2 / ,3                     | default_missing=false | x,k / NA,a / ,a                | 2 3
          x,n,y / EU,5,1 / NA,6,2 / EU,,3            | default_missing=false | x,n / NA,6 / EU,NA             | 2 3
          t,y / 2024-01-01,1 / 2024-06-01,2 / 9999-12-31,3 | missing=9999-12-31 | t,k / 31.12.9999,a / 9999-12-31 00:00:00,a | 3 3
          a→y / 950→1 / 1.200→2 / 2.500,5→3 / 3.400→4 | ``             | id→a / p→1.200 / q→3.400             | 2 4
          a,y / 950,1 / 1.200,2 / 3.400,4            | decimal=comma   | id,a / p,1.200 / q,3.400             | 2 4
          a,y / 0.5,1 / 1.2,2 / 3.4,4 / 900,9        | ``              | id→a / p→1.200                       | 2
          a,y / 0.5,1 / "1,200",2 / 3400,4           | ``              | id→a / p→1,200                       | 2
          t,y / 02/01/2024,1 / 31/01/2024,2 / 01/02/2024,3 | ``        | t,k / 01/02/2024,a / 02/01/24,a      | 3 1
          t,y / 01/02/2024,1 / 02/01/2024,3          | date_order=mdy  | t,k / 01/02/2024,a / 2024-02-01,a    | 1 3
          t,y / 20240101,1 / 20240102,2 / 20240103,3 | types=t:date    | t,k / 20240102,a / 2024-01-03,a      | 2 3
          t,y / 2024-01-01,1 / 2024-01-02,2          | ``              | t,k / 2024-01-02T01:00:00+01:00,a    | 2
          d,y / 0 days 02:00:00,1 / 1 days,2 / -1 days +22:00:00,3 | `` | d,k / PT2H,a / 24:00:00,a / PT-7200S,a / 2:00,a | 1 2 3 1
          b,y / True,1 / False,2                     | ``              | b,k / 1,a / 0.0,a / TRUE,a / f,a / yes,a | 1 2 1 2 1
          b,y / 1,1 / 0,2                            | ``              | b,k / true,a / False,a               | 1 2
          b,y / True,1 / False,2                     | types=b:categorical | b,k / true,a / FALSE,a / 1,a     | 1 2 1
          z,y / 02134,1 / 10001,2 / 100000,3         | types=z:categorical | z,k / 10001.0,a / 02134,a / 1e+05,a | 2 1 3
          c,y / 1,1 / 2,2 / X,3 / Y,4                | ``              | c,k / 1.0,a / 2.0,a                  | 1 2
          c,y / 1.0,1 / 1,1 / 2.0,2 / X,3 / Y,4 / Z,5 | ``             | c,k / 1.00,a / 2,a                   | 1 2
          x,y / (1.50),1 / 2.50-,2 / –3.5,3 / 4.50+,4 | ``             | x,k / -1.5,a / -2.5,a / -3.5,a / 4.5,a | 1 2 3 4
          """)
  void readsRowsAsInTraining(String training, String setting, String rows, String expected) {
    Model model = train(training, "y", setting);

    assertThat(score(model, rows)).isEqualTo(new Scores(numbers(expected), List.of()));
    List<String> each = List.of(rows.split(" / "));
    for (int row = 1; row < each.size(); row++) {
      assertThat(score(model, each.getFirst() + " / " + each.get(row)).values())
          .containsExactly(numbers(expected).get(row - 1));
    }
  }

  @ParameterizedTest(name = "{0}: {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          t,y / 2024-01-01,1 / 2024-02-01,2 | t,k / 1704067200000,a | line 2, column 't': '1704067200000' is not a date, as the model expects
          t,y / 2024-01-01,1 / 2024-02-01,2 | t,k / 20240101,a      | set types to t:date
          t,y / 2024-01-01,1 / 2024-02-01,2 | t,k / 18:00,a         | '18:00' is not a date
          t,y / 2024-01-01,1 / 2024-02-01,2 | t,k / 01/02/2024,a    | set date_order to dmy or mdy
          t,y / 20240101,1 / 20240201,2     | t,k / 2024-01-01,a    | '2024-01-01' is not a number, as the model expects
          t,y / 06:00,1 / 18:00,2           | t,k / 21600,a         | '21600' is not a time or a duration
          n,y / 5,1 / 7,2                   | n,k / 5,a / true,a    | line 3, column 'n': 'true' is not a number
          b,y / true,1 / false,2            | b,k / 1,a / 2,a       | line 3, column 'b': '2' is not true or false
          a→y / 5→1 / 7→2                   | a→k / 1.200→a         | set decimal to point or comma
          a,y / 0.5,1 / 7,2                 | a;k / 1.200;a         | is not written like the training data; set decimal
          a;y / 0,5;1 / 7;2                 | a,k / 1.200,a         | is not written like the training data; set decimal
          a→y / 0,5→1 / 7→2                 | a→k / 1.200→0.25      | is not written like the training data; set decimal
          t,y / 31/01/2024,1 / 01/03/2024,2 | t,u / 01/02/2024,01/31/2024 | set date_order
          x,y / 1,1 / 2,2                   | x,k / 1,a /  / 1e39,a | data.csv, line 4: feature 'x' is '1e39'; features must be missing, or finite
          """)
  void refusesWhatCouldBeMisread(String training, String rows, String message) {
    Model model = train(training, "y");

    assertThatThrownBy(() -> score(model, rows))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aFileThatSettlesAnotherNotationIsReadSoWithAWarning() {
    Model model = train("a;y / 0,5;1 / 1,2;2 / 1.200;3", "y");

    Scores scores = score(model, "a,k / 0.5,a / 1.200,a");

    assertThat(scores.values()).containsExactly(1L, 2L);
    assertThat(scores.warnings())
        .singleElement()
        .asString()
        .contains("'a'", "differently alone", "decimal");
    assertThat(score(model, "a,k / 1.200,a", "decimal=point"))
        .isEqualTo(new Scores(List.of(2L), List.of()));
  }

  @Test
  void markersThatAreGivenLaterAddToTheModels() {
    Model model = train("x,y / 1,1 / 2,2 / -999,50", "y", "missing=-999");

    assertThat(score(model, "x,k / -999,a / ?,a", "missing=?").values()).containsExactly(50L, 50L);
  }

  @Test
  void rowsWithoutAHeaderAreMatchedByPlace() {
    Model model = train("86,8,6,5 / 23,2,3,0 / 12,1,2,3 / 56,5,6,9", "f0");

    assertThat(score(model, "8,6,5 / 2,3,0")).isEqualTo(new Scores(List.of(86L, 23L), List.of()));
    assertThat(score(model, "1,2,3").values()).containsExactly(12L);
    assertThat(score(model, "f3,f2,f1 / 5,6,8").values()).containsExactly(86L);
    Scores withLabel = score(model, "86,8,6,5 / 23,2,3,0");
    assertThat(withLabel.values()).containsExactly(86L, 23L);
    assertThat(withLabel.warnings())
        .singleElement()
        .asString()
        .contains("by place", "the first (taken for the label");
    assertThatThrownBy(() -> score(model, "8,6 / 2,3"))
        .hasMessageContaining("2 columns")
        .hasMessageContaining("3 features in order (f1, f2, f3) or the 4 columns");
    assertThatThrownBy(() -> score(model, "0,1,2 / 8,6,5")).hasMessageContaining("set header");
  }

  @Test
  void rowsWithoutAHeaderMayKeepTheColumnsThatTrainingIgnored() {
    var roles = ColumnRoles.builder().label("f1").ignore(List.of("f0")).build();
    var exact = Parameters.of(Map.of("eta", 1, "lambda", 0, "min_child_weight", 0));
    Model model =
        fit(
            TrainingSpec.builder(roles, exact).rounds(2).build(),
            reader("700,86,8,6 / 701,23,2,3"));

    assertThat(score(model, "900,8,6 / 901,2,3").values()).containsExactly(86L, 23L);
    assertThat(score(model, "8,6 / 2,3").values()).containsExactly(86L, 23L);
  }

  @Test
  void aModelWithNamesTakesJustItsFeaturesInOrder() {
    Model model = train("y,a,b / 1,5,red / 2,5,blue / 3,7,red", "y");

    Scores scores = score(model, "7,red");

    assertThat(scores.values()).containsExactly(3L);
    assertThat(scores.warnings()).singleElement().asString().endsWith("they are taken for a, b");
  }

  @Test
  void theLibraryReadsFilesAndTablesByTheSignature() {
    Model model = train("a;y / 0,5;1 / 1.200;2 / -999;50", "y", "missing=-999");
    Table fromFile =
        reader("a;k / 1.200;x / -999;x").readShare(Collective.alone(), model::schemaToRead);
    Table inMemory = Table.builder().numbers("a", 1200, -999).build();

    for (Table rows : List.of(fromFile, inMemory)) {
      assertThat(Math.round(model.predict(rows).value(0))).isEqualTo(2);
      assertThat(Math.round(model.predict(rows).value(1))).isEqualTo(50);
    }
    assertThat(model.predict(reader("a,k / 1.200,x").read()).warnings())
        .singleElement()
        .asString()
        .contains("another decimal mark");
    assertThatThrownBy(() -> model.predict(reader("a,k / 2024-01-01,x").read()))
        .hasMessage("column 'a' holds a number in the model, but a date in the data");
  }

  @Test
  void anEvaluationSetIsReadAsTheTrainingData() {
    TrainingSpec spec = spec("y").evaluationSets(List.of("held")).build();
    Table training =
        reader("a;y / 0,5;1 / 1.200;2 / -999;50", "missing=-999")
            .readShare(Collective.alone(), spec::schemaToRead);
    DataReader held = reader("a;y / 1.200;2 / -999;50");
    DataIndex index = held.scan();

    for (Table rows :
        List.of(
            held.readShare(
                Collective.alone(), file -> spec.evaluationSchema(training.schema(), file)),
            held.readShare(
                index, spec.evaluationSchema(training.schema(), index.schema()), 0, 1))) {
      TrainingResult result = new Trainer(spec).train(training, Map.of("held", rows));
      assertThat(result.metrics().get("held").get("rmse").getLast()).isLessThan(1e-4);
    }
  }

  @Test
  void continuingNeedsNoOptionOrParameterAgain() {
    String text =
        "86;1.200;01/02/2024 / 23;-999;02/01/2024 / 12;3.400;03/04/2024 / 56;950;04/03/2024";
    String[] settings = {"missing=-999", "decimal=comma", "date_order=dmy"};
    ColumnRoles roles = ColumnRoles.withLabel("f0");
    var parameters =
        Parameters.of(
            Map.of(
                "eta", 0.05, "monotone_constraints", "{\"f1\": 1}", "subsample", 0.9, "seed", 7));
    Model first =
        fit(TrainingSpec.builder(roles, parameters).rounds(5).build(), reader(text, settings));

    Model continued =
        fit(
            TrainingSpec.builder(roles, Parameters.of(Map.of()))
                .rounds(5)
                .continueFrom(first)
                .build(),
            reader(text));

    Model unbroken =
        fit(TrainingSpec.builder(roles, parameters).rounds(10).build(), reader(text, settings));
    assertThat(continued.toBytes(ModelFormat.JSON)).isEqualTo(unbroken.toBytes(ModelFormat.JSON));
  }

  @Test
  void booleanLabelsComeBackAsTheyAreSpelt() {
    var binary = Parameters.of(Map.of("objective", "binary:logistic", "min_child_weight", 0));
    TrainingSpec spec = TrainingSpec.builder(ColumnRoles.withLabel("y"), binary).build();

    Model model = fit(spec, reader("x,y / 1,True / 2,False / 3,false"));

    assertThat(model.predict(Table.builder().numbers("x", 1, 2).build()).labels())
        .containsExactly("True", "False");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          title / x,y / 1,1 / "2",2 /  / 1e39,3 | data.csv, line 6: feature 'x' is '1e39'; features must be
          x;y / 1,5;1 / 2;-0,5                  | data.csv, line 3: label 'y' is '-0,5', but count:poisson needs
          x,y / 1,1 / 2,NA                      | data.csv, line 3: label 'y' is missing ('NA'); fill it in
          1 3:1 / # note / 2 1:5 3:-1e39        | data.csv, line 3: feature 'f3' is '-1e39'
          """)
  void anErrorOfTrainingNamesTheFileLineAndText(String text, String message) {
    var counts = Parameters.of(Map.of("objective", "count:poisson"));
    TrainingSpec spec =
        TrainingSpec.builder(ColumnRoles.withLabel(text.contains(":") ? "label" : "y"), counts)
            .build();
    DataReader data = reader(text);

    assertThatThrownBy(() -> fit(spec, data))
        .isInstanceOfSatisfying(
            BadCellException.class,
            e -> assertThat(data.locate(e, data.scan())).hasMessageStartingWith(message));
  }

  @Test
  void aCellIsFoundFarDownInALaterPart() {
    String rows = "1,\"a\nb\",1\n".repeat(30_000);
    DataReader data =
        DataReader.of(
            List.of(
                ByteSource.of("a.csv", ("x,c,y\n" + rows).getBytes(UTF_8)),
                ByteSource.of("b.csv", ("x,c,y\n" + rows + "INF,a,1\n" + rows).getBytes(UTF_8))));

    assertThatThrownBy(() -> fit(spec("y").build(), data))
        .isInstanceOfSatisfying(
            BadCellException.class,
            e ->
                assertThat(data.locate(e, data.scan()))
                    .hasMessageStartingWith("b.csv, line 60002: feature 'x' is 'INF'"));
  }
}
