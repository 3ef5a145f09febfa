package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.cells;
import static dev.boostyard.tabular.Fixtures.read;
import static dev.boostyard.tabular.Fixtures.scan;
import static dev.boostyard.tabular.Fixtures.source;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.internal.io.BulkStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cells and row numbers do not depend on how the rows are shared out. */
class SharesTest {
  private static final List<String> AWKWARD =
      List.of(
          "plain",
          "\"two\nlines\"",
          "\"1,\"\"x\"\",2\r\n3,y,4\"",
          "5\" nail",
          " \"padded, too\" ",
          "\"\n\"\"\"",
          "",
          "é");

  private static String numbered(int rows, IntFunction<String> row) {
    return IntStream.range(0, rows).mapToObj(row).collect(Collectors.joining("\n", "", "\n"));
  }

  private static List<String> onGang(ByteSource source, int ranks) {
    return cells(MemoryGang.run(ranks, gang -> DataReader.of(source).readShare(gang, all -> all)));
  }

  @Test
  void anyRanksAndThreadsReadWhatOneDoes() {
    for (int seed = 0; seed < 30; seed++) {
      var random = new Random(seed);
      String lineEnd = List.of("\n", "\r\n", "\r").get(seed % 3);
      int rows = 1 + random.nextInt(seed % 5 == 0 ? 4 : 600);
      int awkward = 1 + random.nextInt(AWKWARD.size());
      var text = new StringBuilder("n,text,x");
      for (int row = 0; row < rows; row++) {
        text.append(lineEnd.repeat(random.nextInt(20) == 0 ? 2 : 1));
        text.append(row + "," + AWKWARD.get(random.nextInt(awkward)) + "," + random.nextGaussian());
      }
      byte[] bytes = text.toString().getBytes(UTF_8);
      ByteSource source = ByteSource.of("data", seed % 4 == 3 ? Fixtures.gzip(bytes) : bytes);
      List<String> expected = read(DataReader.of(source));
      int ranks = 2 + random.nextInt(8);
      var reader = DataReader.of(source).threads(1 + random.nextInt(3));
      DataIndex index = reader.scan();

      assertThat(expected).as("seed %d", seed).hasSize(rows + 1);
      assertThat(expected.getLast()).as("seed %d", seed).startsWith((rows - 1) + "|");
      assertThat(onGang(source, ranks)).as("seed %d", seed).isEqualTo(expected);
      assertThat(cells(Fixtures.shares(reader, index, index.schema(), ranks)))
          .as("seed %d", seed)
          .isEqualTo(expected);
    }
  }

  /** Counts the bytes taken from a file. */
  private record Metered(ByteSource file, AtomicLong taken) implements ByteSource {
    Metered(String text) {
      this(source(text), new AtomicLong());
    }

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
      InputStream in = file.open(offset, length);
      return new BulkStream() {
        @Override
        public int read(byte[] buffer, int from, int count) throws IOException {
          int got = in.read(buffer, from, count);
          taken.addAndGet(Math.max(got, 0));
          return got;
        }
      };
    }
  }

  @Test
  void aRankFetchesLittleMoreThanItsShareAndOnlyOnce() {
    String text = "a,b\n" + numbered(300_000, row -> (1_000_000 + row) + ",0.5");
    DataIndex index = scan(text);

    var indexed = new Metered(text);
    Table share = DataReader.of(indexed).readShare(index, index.schema(), 1, 4);
    List<Long> unindexed =
        MemoryGang.run(
            4,
            gang -> {
              var file = new Metered(text);
              DataReader.of(file).readShare(gang, all -> all);
              return file.taken.get();
            });

    assertThat(share.rows()).isEqualTo(75_000);
    assertThat(share.chunks()).hasSize(2).allMatch(chunk -> chunk.rows() <= 1 << 16);
    assertThat(indexed.taken.get()).isBetween(text.length() * 24L / 100, text.length() * 26L / 100);
    assertThat(unindexed).allMatch(taken -> taken < text.length() * 0.29);
  }

  @Test
  void aMisspeltColumnFailsBeforeTheRowsAreParsed() {
    var file = new Metered("price,b\n" + numbered(300_000, row -> row + ",0.5"));
    Schema misspelt = Schema.dense(List.of(Field.numeric("prize")));

    assertThatThrownBy(() -> DataReader.of(file).readShare(Collective.alone(), _ -> misspelt))
        .hasMessage("wanted column 'prize' is not in data.csv; did you mean 'price'?");
    assertThat(file.taken.get()).isLessThan(file.size() / 10);
  }

  @Test
  void lateRowsSettleTypesMarksAndDates() {
    String early = numbered(9_000, _ -> "7;1.234;01/02/2024");
    String text = "code;amount;day\n" + early + numbered(3_000, _ -> "x7;2,5;31/01/2024");

    List<String> rows = read(text);

    assertThat(rows.get(1)).isEqualTo("'7'|1234|19754");
    assertThat(rows.getLast()).isEqualTo("'x7'|2.5|19753");
    assertThat(onGang(source(text), 3)).isEqualTo(rows);
    assertThat(scan(text).columns().get(1).max()).hasValue(1234);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          oops,"x"  | data.csv, line 30002, column 'a': 'oops' is not a number (1 of 20000 cells
          1         | data.csv, line 30002: the row ends before column 'b'
          1,"x"y    | data.csv, line 30002: in column 'b', text follows a closing quote
          """)
  void everyRankReportsTheFirstFault(String fault, String message) {
    ByteSource file =
        source("a,b\n" + numbered(20_000, row -> row == 15_000 ? fault : "1,\"p\nq\""));

    List<String> messages =
        MemoryGang.run(
            5,
            gang -> {
              try {
                return "read " + DataReader.of(file).threads(2).readShare(gang, all -> all).rows();
              } catch (InvalidInputException e) {
                return e.getMessage();
              }
            });

    assertThat(messages).allSatisfy(each -> assertThat(each).startsWith(message));
  }

  @Test
  void ranksWithDifferentFilesAreRefused() {
    assertThatThrownBy(
            () ->
                MemoryGang.run(
                    2,
                    gang ->
                        DataReader.of(source("a,b\n1,2\n" + "3,4\n".repeat(gang.rank())))
                            .readShare(gang, all -> all)))
        .hasMessageContaining("ranks 0 and 1 differ in their data");
  }

  @Test
  void numbersWantedAsCategoriesKeepTheirText() {
    var reader = DataReader.of(source("zip,x,id\n01234,1,16777217\n1234,2,16777216\n,3,NA\n"));
    Schema wanted = Schema.dense(List.of(Field.categorical("id"), Field.categorical("zip")));
    List<String> expected = List.of("id|zip", "'16777217'|'01234'", "'16777216'|'1234'", "-|-");

    assertThat(cells(Fixtures.shares(reader, reader.scan(), wanted, 5))).isEqualTo(expected);
    assertThat(cells(MemoryGang.run(5, gang -> reader.readShare(gang, _ -> wanted))))
        .isEqualTo(expected);
  }

  @Test
  void streamsInOrderWithTheKeptText() {
    var reader =
        DataReader.of(source("id,x\n" + numbered(150_000, row -> "0" + row + "," + row)))
            .threads(3);
    List<Table> chunks = new ArrayList<>();
    List<String> ids = new ArrayList<>();

    reader.stream(
        reader.scan(),
        Schema.dense(List.of(Field.numeric("x"))),
        List.of("id"),
        (rows, kept) -> {
          chunks.add(rows);
          ids.addAll(kept.getFirst());
        });

    assertThat(chunks).hasSizeGreaterThan(2);
    assertThat(cells(chunks).stream().skip(1).map(x -> "0" + x).toList())
        .hasSize(150_000)
        .isEqualTo(ids);
    assertThat(reader.preview(reader.scan(), 2))
        .containsExactly(List.of("00", "0"), List.of("01", "1"));
  }

  @Test
  void aFileThatChangedAfterItsScanIsRefused() {
    DataIndex index = scan("a,b\n1,2\n3,4\n");

    for (String changed : List.of("a,b\n1,2\n", "a,b\n1,2,3,4\n", "a,b\n1,23456\n")) {
      assertThatThrownBy(
              () -> DataReader.of(source(changed)).readShare(index, index.schema(), 0, 1))
          .hasMessageContaining("data.csv has changed");
    }
  }

  @Test
  void anInterruptCancels() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> scan("a,b\n1,2\n")).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}
