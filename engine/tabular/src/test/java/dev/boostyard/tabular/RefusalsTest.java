package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.scan;
import static dev.boostyard.tabular.Fixtures.source;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.tabular.internal.io.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Limits, damage and bad options. */
class RefusalsTest {
  private static void assertRefused(DataReader reader, String message) {
    assertThatThrownBy(reader::scan)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
    assertThatThrownBy(() -> MemoryGang.run(2, gang -> reader.readShare(gang, all -> all)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void tooMuchAfterDecompression() {
    byte[] packed = Fixtures.gzip(("a,b\n" + "1,2\n".repeat(100_000)).getBytes(UTF_8));

    assertRefused(
        DataReader.of(ByteSource.of("a.gz", packed)).maxBytes(100_000),
        "a.gz takes the data past the limit of 100000 bytes after decompression");
  }

  @Test
  void aCutOffGzipFile() {
    byte[] packed = Fixtures.gzip(("a,b\n" + "1,2\n".repeat(100_000)).getBytes(UTF_8));

    assertRefused(
        DataReader.of(ByteSource.of("a.gz", Arrays.copyOf(packed, packed.length - 20))),
        "a.gz is a damaged or cut-off gzip file");
  }

  @Test
  void asManyColumnsAsTheLimitAreReadInFewBlocks() {
    var text = new StringBuilder();
    for (int row = 0; row < 12; row++) {
      text.append((row + ".5,").repeat(Limits.COLUMNS - 1)).append(row).append('\n');
    }

    DataIndex index = scan(text.toString(), "header=false");

    assertThat(index.rows()).isEqualTo(12);
    assertThat(index.blocks).hasSize(1);
    assertThat(index.columns()).hasSize(Limits.COLUMNS);
    assertThat(index.columns().getFirst().max()).hasValue(11.5);
    assertThat(index.columns().getLast().max()).hasValue(11);
  }

  @ParameterizedTest
  @ValueSource(ints = {Limits.COLUMNS + 1, 3 * Limits.COLUMNS})
  void tooManyColumns(int columns) {
    assertRefused(
        DataReader.of(source("1,".repeat(columns) + "\n")),
        "more columns than the limit of 100000");
  }

  @Test
  void tooLongAField() {
    assertRefused(
        DataReader.of(
            source("a,b\n" + "1,x\n".repeat(200) + "2," + "x".repeat(Limits.FIELD_CHARACTERS + 1))),
        "line 202: in column 'b', a field is longer than the limit");
  }

  @Test
  void aQuoteThatStaysOpenInALargeFile() {
    String text = "a,b\n1,x\n2,\"y\n" + ("3," + "z".repeat(1000) + "\n").repeat(70_000);

    assertThatThrownBy(() -> scan(text))
        .hasMessageContainingAll("line 3: ", "is a closing quote missing?");
  }

  @Test
  void aFailingSourceIsNotTheUsersFault() {
    ByteSource file = source("a,b\n" + "1,2\n".repeat(100));
    DataIndex index = DataReader.of(file).scan();
    var lost =
        new ByteSource() {
          @Override
          public String name() {
            return file.name();
          }

          @Override
          public long size() {
            return file.size();
          }

          @Override
          public InputStream open(long offset, long length) throws IOException {
            throw new IOException("connection reset");
          }
        };

    assertThatThrownBy(() -> DataReader.of(lost).readShare(index, index.schema(), 0, 1))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("connection reset");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          delimeter=;      | 'delimeter' is not a read option; did you mean 'delimiter'?
          header=yes       | header is 'yes'; choose one of true, false
          delimiter=::     | delimiter is '::'; choose comma, semicolon
          encoding=klingon | encoding is 'klingon'; choose a name such as
          skip_rows=-1     | skip_rows is '-1'; choose a number
          types=a:text     | types is 'a:text'; choose a list such as
          types=aa:numeric | types: column 'aa' is not in data.csv; did you mean 'a'?
          format=parquet   | data.csv cannot be read as Parquet
          """)
  void aBadOption(String setting, String message) {
    assertThatThrownBy(() -> scan("a,b\n1,2\n", setting))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith(message);
  }
}
