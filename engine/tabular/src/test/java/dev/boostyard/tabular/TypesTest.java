package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.cells;
import static dev.boostyard.tabular.Fixtures.read;
import static dev.boostyard.tabular.Fixtures.scan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How cells become numbers and categories, and when they do not. */
class TypesTest {
  /** A file with a column x of these cells, which are separated by spaces; _ is a space. */
  private static String file(String delimiter, String cells) {
    return Stream.of(cells.split(" +"))
        .map(cell -> "\"" + cell.replace('_', ' ') + "\"" + delimiter + "1\n")
        .collect(Collectors.joining("", "x" + delimiter + "y\n", ""));
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          , | -0 -0.0 -1e-60 +5 .5 5. −2          | ``              | 0 0 0 5 0.5 5 -2
          , | inf -Infinity 1e39                  | ``              | Infinity -Infinity Infinity
          , | 0.5 1.00000005960464477539062500001 | ``              | 0.5 1
          , | 1,234 12,34,567 5                   | ``              | 1234 1234567 5
          , | 1.234 5                             | ``              | 1.234 5
          ; | 1.234 0.125                         | ``              | 1.234 0.125
          ; | 1.234 1.234.567                     | ``              | 1234 1234567
          ; | 1,234 1,5E-1                        | ``              | 1.234 0.15
          ; | 1.234 5                             | decimal=comma   | 1234 5
          ; | 1,234 5                             | decimal=point   | 1234 5
          , | 1970-01-02 1969/12/31 3_Jan_1970    | ``              | 1 -1 2
          , | January_4,_1970 05-Jan-70           | ``              | 3 4
          , | 1970-01-02T06:00:00Z 1970-01-02_15:00:00.000+03:00 | `` | 1.25 1.5
          , | 1/2/1970_6:00_PM 1/13/1970_12:00_AM | ``              | 1.75 12
          , | 01.02.1970 13.01.1970               | ``              | 31 12
          , | 01/02/1970 03/01/70                 | date_order=dmy  | 31 2
          , | 01/02/1970                          | date_order=mdy  | 1
          , | 06:00 18:00:00                      | ``              | 0.25 0.75
          , | 1.5 1f 2d 0x1p3 1e                  | ``              | '1.5' '1f' '2d' '0x1p3' '1e'
          , | 1.2.24 1.3.10 2024-13-45            | ``              | '1.2.24' '1.3.10' '2024-13-45'
          , | yes no NA                           | ``              | 'yes' 'no' -
          , | NA None US                          | default_missing=false | 'NA' 'None' 'US'
          , | 01 2                                | types=x:categorical | '01' '2'
          """)
  void reads(String delimiter, String cells, String setting, String expected) {
    assertThat(
            read(file(delimiter, cells), setting).stream()
                .skip(1)
                .map(row -> row.split("\\|", 2)[0]))
        .containsExactly(expected.split(" "));
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          , | 1 2 about_3      | ``             | line 4, column 'x': 'about 3' is not a number (1 of 3 cells are not); correct it, or list it in the option missing
          , | 0.5 1.5 1.5f     | ``             | line 4, column 'x': '1.5f' is not a number
          , | 0.5 1.5 -0x1p3   | ``             | line 4, column 'x': '-0x1p3' is not a number
          , | 0.5 1.5 1.2.3    | ``             | line 4, column 'x': '1.2.3' is not a number
          , | 1 ? ? ?          | ``             | line 3, column 'x': '?' is not a number (3 of 4
          , | 1 2 #DIV/0!      | ``             | line 4, column 'x': '#DIV/0!' is not a number
          , | 1 2 TRUE         | ``             | line 4, column 'x': 'TRUE' is not a number
          , | $5 12% 3_€       | ``             | line 2, column 'x': '$5' is not a number (3 of 3 cells are not); save it without the currency
          , | a b              | types=x:numeric | line 2, column 'x': 'a' is not a number
          ; | 5 1.234          | ``             | line 3, column 'x': '1.234' may be a fraction or have a thousands separator; set decimal
          ; | 5 1,234          | ``             | line 3, column 'x': '1,234' may be a fraction or have a thousands separator; set decimal
          ; | 1.5 2,5          | ``             | line 3, column 'x': '2,5' is not written like '1.5' (data.csv, line 2)
          ; | 1,5 2.5          | decimal=comma  | line 3, column 'x': '2.5' does not fit decimal=comma
          , | 01/02/2024       | ``             | line 2, column 'x': '01/02/2024' does not say which is the day and which the month; set date_order
          , | 24/01/31         | ``             | line 2, column 'x': '24/01/31' does not say which is the day
          , | 13/01/2024 01/13/2024 | ``        | line 3, column 'x': '01/13/2024' is not written like '13/01/2024'
          , | 13/01/2024       | date_order=mdy | line 2, column 'x': '13/01/2024' does not fit date_order=mdy
          , | 2024-01-01 2024-01-02 2024-02-30 | `` | line 4, column 'x': '2024-02-30' is not a date
          """)
  void refusesOnlyThoseWhoWantTheNumbers(
      String delimiter, String cells, String setting, String message) {
    String text = file(delimiter, cells);
    DataIndex index = scan(text, setting);

    assertThat(index.notes()).singleElement().asString().startsWith("data.csv, " + message);
    assertThatThrownBy(() -> index.check(index.schema())).hasMessage(index.notes().getFirst());
    assertThatThrownBy(() -> read(text, setting)).hasMessage(index.notes().getFirst());
    index.check(Schema.dense(List.of(Field.categorical("x"), Field.numeric("y"))));
  }

  @Test
  void otherColumnsSettleTheDecimalMark() {
    assertThat(read("a;b\n1.234;0,5\n")).endsWith("1234|0.5");
    assertThat(read("a;b\n1.234;0.5\n")).endsWith("1.234|0.5");
  }

  @Test
  void notesWhatIsLikelyAMistake() {
    String rows =
        IntStream.range(0, 30)
            .mapToObj(
                row ->
                    "%d,u%d,7,0%d,%s,%s,\n"
                        .formatted(
                            row + 5,
                            row,
                            row % 2,
                            row % 4 == 0 ? "5more" : "2",
                            row == 3 ? "None" : "a"))
            .collect(Collectors.joining());

    assertThat(scan("n,user,customerId,zip,doors,pool,void\n" + rows).notes())
        .zipSatisfy(
            List.of(
                "'n' looks like an id",
                "'user' looks like an id",
                "'customerId' looks like an id",
                "line 2, column 'zip': '00' starts with a zero",
                "'doors' is read as categories, because data.csv, line 2, column 'doors': '5more'"
                    + " is not a number",
                "line 5, column 'pool': 'None' is read as missing",
                "'void' has no values"),
            (note, expected) -> assertThat(note).contains(expected));
  }

  @ParameterizedTest
  @ValueSource(strings = {"date", "Date Egg", "signup_date", "created_at", "orderDate"})
  void notesASpreadsheetsNumbersForDates(String name) {
    String text = name + ",salary,day\n45322,45322,31\n45323.75,45323,1\n";

    assertThat(read(text)).endsWith("45323.75|45323|1");
    assertThat(scan(text).notes())
        .singleElement()
        .asString()
        .contains("'" + name + "' looks like a spreadsheet's numbers for dates", "25569 more");
    assertThat(read("date\n2024-01-31\n")).endsWith(String.valueOf(45322 - 25569));
  }

  @ParameterizedTest
  @ValueSource(strings = {"LE MANS", "Le\u00a0Mans", "Le  Mans", "Le Mans.", "\uff2ce Mans"})
  void notesCategoriesThatAreNearlyTheSame(String twin) {
    assertThat(scan("city,n\nLe Mans,1\n" + twin + ",2\n").notes())
        .containsExactly(
            "column 'city' has both 'Le Mans' and '" + twin + "', which count as two categories");
  }

  @Test
  void notesAmountsThatAreReadAsCategories() {
    String rows =
        IntStream.range(0, 10)
            .mapToObj(row -> "%d.5 kg,%d months,1\n".formatted(row, row % 2 == 0 ? 36 : 60))
            .collect(Collectors.joining());

    assertThat(scan("mass,term,n\n" + rows).notes())
        .singleElement()
        .asString()
        .startsWith(
            "column 'mass' is read as categories, though it holds amounts such as '0.5 kg'");
  }

  /** As pandas writes with decimal=','. */
  @Test
  void decimalCommasElsewhereInACommaSeparatedFileRaiseDoubt() {
    String text = "a,b\n\"1,5\",\"1,234\"\n";

    assertThatThrownBy(() -> read(text)).hasMessageContaining("set decimal to point or comma");
    assertThat(read(text, "decimal=comma")).containsExactly("a|b", "1.5|1.234");
  }

  @Test
  void describesColumns() {
    List<ColumnProfile> columns =
        DataIndex.fromBytes(scan("x,c\n-2.5,b\ninf,a\n,a\n7,\n").toBytes()).orElseThrow().columns();

    assertThat(columns).extracting(ColumnProfile::missingCount).containsExactly(1L, 1L);
    assertThat(columns.getFirst().min()).hasValue(-2.5);
    assertThat(columns.getFirst().max()).hasValue(7);
    assertThat(columns.getLast().min()).isEmpty();
    assertThat(columns.getLast().distinctCount()).hasValue(2);
    assertThat(columns.getLast().topCategories())
        .containsExactly(Map.entry("a", 2L), Map.entry("b", 1L));
  }

  @Test
  void singleCellsMeanWhatTheyDoInAFile() {
    assertThat(
            Stream.of(" 1.5 ", "TRUE", "1970-01-03", "NA")
                .map(cell -> alone(Field.numeric("x"), cell)))
        .containsExactly("1.5", "1", "2", "-");
    assertThat(Stream.of(" a ", "n/a", "").map(cell -> alone(Field.categorical("x"), cell)))
        .containsExactly("'a'", "-", "-");
    assertThatThrownBy(() -> alone(Field.numeric("x"), "a"))
        .hasMessageStartingWith("rows[0], column 'x': 'a' is not a number");
    assertThatThrownBy(() -> alone(Field.numeric("x"), "01/02/2024"))
        .hasMessageContaining("does not say which is the day");
  }

  private static String alone(Field field, String cell) {
    Table row =
        new RowReader(Signature.EMPTY, _ -> {})
            .read(Schema.dense(List.of(field)), 1, (_, _) -> cell);
    return Fixtures.cells(List.of(row)).getLast();
  }
}
