package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.lines;
import static dev.boostyard.tabular.Fixtures.read;
import static dev.boostyard.tabular.Fixtures.scan;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is no data is not read as data, and what may mislead is said. */
class NotDataTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "_delta_log/00000000000000000000.json, Delta Lake",
    "metadata/v2.metadata.json, Iceberg",
    ".hoodie/hoodie.properties, Hudi",
    "_spark_metadata/0, Structured Streaming"
  })
  void aTableWithALogIsRefusedWholeAndByPartition(String log, String name) throws IOException {
    for (String file : List.of(log, "data/day=1/a.csv")) {
      Files.createDirectories(folder.resolve(file).getParent());
      Files.writeString(folder.resolve(file), "x,y\n1,2\n");
    }

    for (Path path : List.of(folder, folder.resolve("data/day=1"))) {
      assertThatThrownBy(() -> DataReader.of(path))
          .hasMessageContainingAll(name, "save them as plain Parquet");
    }
    assertThat(read(DataReader.of(folder.resolve("data/day=1/a.csv"))))
        .containsExactly("x|y", "1|2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "c,n / a,1 / c,n / b,2",
        "c,n / a,1 / \ufeffc,n / b,2",
        "\"c\",\"n\" / a,1 / \ufeff\"c\",\"n\" / b,2",
        ",c,n / 0,a,1 / ,c,n / 0,b,2",
        "==> 1.csv <== / c,n / a,1 /  / ==> 2.csv <== / c,n / b,2",
        "Sales, / c,n / a,1 / Sales, / c,n / b,2"
      })
  void linesThatJoiningFilesLeavesAreNoRows(String text) {
    assertThat(read(lines(text), "header=true")).containsExactly("c|n", "'a'|1", "'b'|2");
    assertThat(scan(lines(text), "header=true").notes())
        .anyMatch(note -> note.contains("joining files"));
  }

  @Test
  void aRowThatOnlyStartsLikeTheHeaderIsARow() {
    assertThat(read(lines("c,d,n / a,b,1 / c, \"x,y\" ,2 / ,d,3")))
        .containsExactly("c|d|n", "'a'|'b'|1", "'c'|'x,y'|2", "-|'d'|3");
  }

  @Test
  void joinedFilesWithOtherColumnsOrWithTotalsAreRefused() {
    assertThatThrownBy(() -> read(lines("c,d,n / a,b,1 / a,b,2 / d,c,n / b,a,3 / b,a,4")))
        .hasMessageContaining("line 4: this is the header of another file");
    assertThatThrownBy(() -> read(lines("c,n / a,1 / Total,1 / c,n / b,2 / Total,2")))
        .hasMessageContaining("set totals");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "($%d.50)",
        "$-%d",
        "-$%d",
        "%d.50 CR",
        "EUR %d",
        "%d kr",
        "R$ %d",
        "(%d%%)",
        "'-%d",
        "%d € -"
      })
  void amountsWithAUnitAreRefusedHoweverTheirSignsAreWritten(String form) {
    String text =
        "x;y\n"
            + IntStream.range(1, 30).mapToObj(n -> form.formatted(n) + ";1\n").collect(joining());

    assertThatThrownBy(() -> read(text, "header=true"))
        .hasMessageContaining("line 2, column 'x'")
        .hasMessageContaining("is not a number");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%d+", "%dK", "<%d mm"})
  void otherAmountsAreCategoriesWithANote(String form) {
    String text =
        "x,y\n"
            + IntStream.range(1, 30).mapToObj(n -> form.formatted(n) + ",1\n").collect(joining());

    assertThat(scan(text).notes()).singleElement().asString().contains("it holds amounts");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          5 -999 7 -999.0 -5000           | holds -999 in 2 of 5 rows, read as a number; if it means no value, list it in the option missing
          0.5 -9999 -9999 1.5             | holds -9999 in 2 of 4 rows
          40 9999 9999 51                 | holds 9999 in 2 of 4 rows
          20240101 20240103 20240104      | merge as 32-bit floats, such as 20240103 and 20240104; if they are dates, set types to x:date
          1704067200 1704067230           | such as 1704067200 and 1704067230; if the difference matters, subtract a starting value
          2024-01-01T10:00 2024-01-01T10:00:20 | such as 2024-01-01T10:00:00Z and 2024-01-01T10:00:20Z
          5 -999 7                        | ``
          999 999 1500 -99 -99 -300       | ``
          1704067200 1704070800           | ``
          """)
  void notesSentinelsAndValuesThatMerge(String cells, String note) {
    String text =
        Stream.of(cells.split(" ")).map(cell -> cell + ",a\n").collect(joining("", "x,y\n", ""));
    List<String> whileReading = new ArrayList<>();
    DataReader.of(Fixtures.source(text)).onNote(whileReading::add).read();

    assertThat(whileReading).isEqualTo(scan(text).notes());
    if (note.isEmpty()) {
      assertThat(whileReading).isEmpty();
    } else {
      assertThat(whileReading.getLast()).contains(note);
    }
  }

  @Test
  void notesAreOfTheColumnsAsTheyAreWanted() {
    DataIndex index = scan(lines("zip,n / 02134,1 / 10001,2"));

    assertThat(index.notes()).singleElement().asString().contains("is read as a number");
    assertThat(index.notes(Schema.dense(List.of(Field.categorical("zip"), Field.numeric("n")))))
        .isEmpty();
  }

  @Test
  void markersAreNotSplitOnAGuessThatLaterRowsRefute() {
    String text = "x;y\n" + "9;1\n".repeat(40_000) + "-99,9;1\n";

    assertThatThrownBy(() -> scan(text, "missing=-99,9"))
        .hasMessageContaining("set decimal to comma");
    assertThat(scan(text, "missing=-99,9", "decimal=comma").columns().getFirst().missingCount())
        .isEqualTo(1);
    assertThat(scan(text, "missing=-99, 9").columns().getFirst().missingCount()).isEqualTo(40_000);
  }

  @Test
  void aDamagedIndexIsNone() {
    byte[] bytes = scan("x,y\n1,2\n").toBytes();
    assertThat(DataIndex.fromBytes(bytes)).isPresent();

    bytes[bytes.length / 2] ^= 1;

    assertThat(DataIndex.fromBytes(bytes)).isEmpty();
    assertThat(DataIndex.fromBytes(new byte[0])).isEmpty();
  }
}
