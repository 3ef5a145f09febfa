package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.options;
import static dev.boostyard.tabular.Fixtures.read;
import static dev.boostyard.tabular.Fixtures.scan;
import static dev.boostyard.tabular.Fixtures.source;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.tabular.internal.io.BulkStream;
import dev.boostyard.testing.ModelFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One table, saved in every way that people save it. */
class CsvFormsTest {
  private static final String HEADER = "city,price,sold\n";
  private static final String ROWS = "Köln,1234.5,1\nOslo,,0\nKöln,0.25,1\n";
  private static final String CLEAN = HEADER + ROWS;
  private static final List<String> CELLS =
      List.of("city|price|sold", "'Köln'|1234.5|1", "'Oslo'|-|0", "'Köln'|0.25|1");

  private static String eachLine(String replacement) {
    return CLEAN.replaceAll("(?m)^.+$", replacement);
  }

  static Stream<Arguments> forms() {
    return Stream.of(
        arguments("clean", CLEAN, ""),
        arguments("semicolons", CLEAN.replace(',', ';'), ""),
        arguments("tabs", CLEAN.replace(',', '\t'), ""),
        arguments("tabs by format", CLEAN.replace(',', '\t'), "format=tsv"),
        arguments("pipes", CLEAN.replace(',', '|'), ""),
        arguments("spaces", CLEAN.replace(',', ' '), "delimiter=space"),
        arguments("decimal commas", CLEAN.replace(',', ';').replace('.', ','), ""),
        arguments("quoted decimal commas", CLEAN.replaceAll("(\\d+)\\.(\\d+)", "\"$1,$2\""), ""),
        arguments("thousands", CLEAN.replace("1234.5", "\"1,234.5\""), ""),
        arguments(
            "German thousands",
            CLEAN.replace(',', ';').replace('.', ',').replace("1234", "1.234"),
            ""),
        arguments(
            "French thousands",
            CLEAN.replace(',', ';').replace('.', ',').replace("1234", "1\u202f234"),
            ""),
        arguments("Swiss thousands", CLEAN.replace("1234", "1'234"), ""),
        arguments(
            "scientific notation",
            CLEAN.replace("1234.5", "1.2345E+03").replace("0.25", "25e-2"),
            ""),
        arguments("byte-order mark", "\ufeff" + CLEAN.replace("city", "\"city\""), ""),
        arguments("CRLF", CLEAN.replace("\n", "\r\n"), ""),
        arguments("CR", CLEAN.replace("\n", "\r"), ""),
        arguments("no last line end", CLEAN.strip(), ""),
        arguments("all quoted", eachLine("\"$0\"").replace(",", "\",\""), ""),
        arguments("padding", CLEAN.replace(",", "\u00a0 , "), ""),
        arguments("padding around quotes", eachLine(" \"$0\" ").replace(",", "\" , \""), ""),
        arguments("blank rows", "\n" + eachLine("$0\n  \n,,"), ""),
        arguments("empty last column", eachLine("$0,"), ""),
        arguments("delimiter after each row", HEADER + ROWS.replace("\n", ",\n"), ""),
        arguments("title", "Sales, by city\n\n" + CLEAN, ""),
        arguments("padded titles", "Sales,,\nExported:,2024-01-31,\n,,\n" + CLEAN, ""),
        arguments("group names", ",Figures,\n" + CLEAN, ""),
        arguments("Excel's hint", "sep=;\n" + CLEAN.replace(',', ';'), ""),
        arguments("skipped lines", "a,\"b,c\n1,2,3\n" + CLEAN, "skip_rows=2"),
        arguments(
            "pandas index", ",city,price,sold\n0,Köln,1234.5,1\n1,Oslo,,0\n2,Köln,0.25,1\n", ""),
        arguments(
            "pandas index saved twice",
            "Unnamed: 0," + HEADER + ROWS.replaceAll("(?m)^.", "7,$0"),
            ""),
        arguments("R's write.csv", "\"\"," + HEADER + ROWS.replaceAll("(?m)^.", "\"7\",$0"), ""),
        arguments(
            "R's write.table",
            HEADER + "\"1\",Köln,1234.5,1\n\"2\",Oslo,NA,0\n\"3\",Köln,0.25,1\n",
            ""),
        arguments("booleans", CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",False\n"), ""),
        arguments("own missing word", CLEAN.replace(",,", ",Unknown,"), "missing=?,unknown"),
        arguments("own missing number", CLEAN.replace(",,", ",-999.00,"), "missing=-999"),
        arguments("separate accents", CLEAN.replaceFirst("ö", "o\u0308"), ""),
        arguments("totals", CLEAN + "Total,1234.75,2\n", "totals=drop"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("forms")
  void givesTheCleanCellsAndModel(String form, String text, String setting) {
    assertThat(read(text, setting)).as(form).isEqualTo(CELLS);
    assertThat(model(text, setting)).isEqualTo(model(CLEAN, ""));
  }

  private static String model(String text, String setting) {
    var data = DataReader.of(source(text)).options(options(setting));
    return ModelFiles.withoutSignature(Fixtures.train(data, "sold").toBytes(ModelFormat.JSON));
  }

  /** What bgzip, pigz and cat write; a network may deliver it with a pause between members. */
  @Test
  void readsEveryMemberOfAGzipFile() {
    byte[] first = Fixtures.gzip(HEADER.getBytes(UTF_8));
    byte[] second = Fixtures.gzip(ROWS.getBytes(UTF_8));
    byte[] both = ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
    ByteSource.Opener trickling =
        (offset, length) ->
            new BulkStream() {
              private final InputStream all =
                  new ByteArrayInputStream(both, (int) offset, (int) length);

              @Override
              public int read(byte[] buffer, int start, int most) throws IOException {
                return all.read(buffer, start, Math.min(most, 1));
              }
            };

    assertThat(read(DataReader.of(ByteSource.of("a.gz", both.length, trickling)))).isEqualTo(CELLS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NA", "n/a", "NaN", "nan", "NULL", "None", "#N/A", "<NA>", "\\N", "\"\""})
  void knowsTheUsualSpellingsOfMissing(String word) {
    assertThat(read(CLEAN.replace(",,", "," + word + ","))).isEqualTo(CELLS);
  }

  @ParameterizedTest
  @CsvSource({
    "utf-8, true",
    "windows-1252, false",
    "utf-16, false",
    "utf-16le, true",
    "gb18030, false"
  })
  void decodesAndDecompresses(String encoding, boolean gzip) {
    byte[] bytes = CLEAN.getBytes(Charset.forName(encoding));
    ByteSource file = ByteSource.of("upload", gzip ? Fixtures.gzip(bytes) : bytes);

    assertThat(read(DataReader.of(file).options(options("encoding=" + encoding)))).isEqualTo(CELLS);
  }

  @ParameterizedTest
  @CsvSource({"windows-1252, 2", "utf-16, 1", "utf-16le, 2"})
  void doesNotGuessAnEncoding(String encoding, int line) {
    ByteSource file = ByteSource.of("upload", CLEAN.getBytes(Charset.forName(encoding)));

    assertThatThrownBy(() -> DataReader.of(file).scan())
        .hasMessageStartingWith("upload, line %d: this is not UTF-8 text; set encoding", line);
  }

  @Test
  void namesTheLineOfALateByteThatIsNotUtf8() {
    byte[] bytes = (HEADER + "Oslo,1,1\n".repeat(50_000) + ROWS).getBytes(ISO_8859_1);

    assertThatThrownBy(() -> DataReader.of(ByteSource.of("upload", bytes)).read())
        .hasMessageStartingWith("upload, line 50002: this is not UTF-8 text");
  }

  @Test
  void numbersTheColumnsOfAFileWithoutAHeader() {
    for (String setting : List.of("", "header=false")) {
      assertThat(read(ROWS, setting))
          .startsWith("f0|f1|f2")
          .endsWith(CELLS.get(1), CELLS.get(2), CELLS.get(3))
          .hasSize(4);
    }
    assertThat(read("1,5;2,5\n3,5;4,5\n")).containsExactly("f0|f1", "1.5|2.5", "3.5|4.5");
  }

  @Test
  void takesNumbersForNamesWhenTheRestOfTheHeaderSaysSo() {
    assertThat(read("0,1,label\n0.5,0.25,1\n0.5,0.75,0\n")).startsWith("0|1|label");
    assertThat(read("land,2019,2020\nPeru,5,4\n", "header=true"))
        .containsExactly("land|2019|2020", "'Peru'|5|4");
  }

  @Test
  void keepsWhatIsQuotedAndStrayQuotes() {
    assertThat(read("\"a,\nb\",n\n\"x,\"\"y\"\"\nz\",1\n5\" nail,2\n"))
        .containsExactly("a,\nb|n", "'x,\"y\"\nz'|1", "'5\" nail'|2");
  }

  @Test
  void readsOneColumnWithAMissingCell() {
    assertThat(read("x\n1\n\"\"\n\n3\n")).containsExactly("x", "1", "-", "3");
    assertThat(read(",x\n0,1.5\n1,2.5\n")).containsExactly("x", "1.5", "2.5");
  }

  @Test
  void doesNotTakeARowOfUnitsForTheHeader() {
    assertThatThrownBy(() -> read(",mass,size\n0,kg,m\n1,1,2\n2,3,4\n3,5,6\n"))
        .hasMessageStartingWith("data.csv, line 2, column 'mass': 'kg' is not a number");
  }

  @Test
  void skipsATitleThatStopsShortOfTheNumbers() {
    assertThat(read("Sales, by city\ncity,kind,n\nOslo,a,1\nRome,b,2\n"))
        .startsWith("city|kind|n")
        .hasSize(3);
  }

  @Test
  void namesAColumnThatLacksAName() {
    assertThat(read("a,,c\n1,2,3\n")).containsExactly("a|f1|c", "1|2|3");
  }

  @Test
  void saysWhatItSkipped() {
    assertThat(scan("Sales\n,a,b\n0,1,2\n,,\n1,3,4\n").notes())
        .containsExactly(
            "the header is on line 2; what stands above it was skipped as a title (skip_rows"
                + " overrides this)",
            "the unnamed first column is taken for a row index and left out",
            "rows with nothing but delimiters were skipped: 1");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments("", "data.csv has no rows of data"),
        arguments(HEADER, "data.csv has no rows of data"),
        arguments("Unnamed: 0\n1\n2\n", "data.csv has no column but an unnamed index"),
        arguments(
            CLEAN + "Rome,1\n", "line 5: the row ends before column 'sold', with 2 of 3 fields"),
        arguments(CLEAN + ROWS + "Rome,1,5,1\n", "line 8: field 4, '1', belongs to no column"),
        arguments(
            CLEAN + "\"Rome,1,1\n" + ROWS,
            "line 5: in column 'city', a quote opens and never closes"),
        arguments(
            CLEAN + "Total,1234.75,2\n",
            "line 5: the last row starts with 'Total', like a row of totals; set totals"),
        arguments("a,b,a\n1,2,3\n", "data.csv has two columns named 'a'"),
        arguments(
            "0,1,2\n0.5,0.5,1\n",
            "line 1: '0,1,2' may be column names or a row of data; set header"),
        arguments("land,2019,2020\nPeru,5,4\nChad,3,2\n", "set header to true or false"),
        arguments("red,big\nblue,big\nred,small\n", "set header to true or false"),
        arguments("x\n1,5\n2,5\n3,5\n", "set header to true or false, and skip_rows"),
        arguments("a;b,c\nd;e,f\n", "line 1: fields may be separated by ',' or ';'; set delimiter"),
        arguments("{\"a\": 1, \"b\": 2}\n", "this is JSON"),
        arguments("PK\3\4....", "data.csv is a workbook or a zip archive"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void explains(String text, String message) {
    var reader = DataReader.of(source(text));

    assertThatThrownBy(reader::scan)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
    assertThatThrownBy(reader::read)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }
}
