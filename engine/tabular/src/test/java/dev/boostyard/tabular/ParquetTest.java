package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.cells;
import static dev.boostyard.tabular.Fixtures.options;
import static dev.boostyard.tabular.Fixtures.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.testing.ModelFiles;
import dev.boostyard.testing.Referee;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files written by pandas and Arrow. */
class ParquetTest {
  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() throws IOException, InterruptedException {
    Referee.run("engine/tabular/src/test/python/write_parquet.py", folder);
  }

  private static DataReader reader(String name) {
    return DataReader.of(folder.resolve(name));
  }

  private static ByteSource inMemory(String name) throws IOException {
    return ByteSource.of(name, Files.readAllBytes(folder.resolve(name)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"none", "snappy", "gzip", "zstd", "lz4", "spark", "v2", "small_pages", "encoded"})
  void hasTheCellsOfTheCsvFile(String form) {
    assertThat(read(reader(form + ".parquet"))).hasSize(3001).isEqualTo(read(reader("frame.csv")));
  }

  @Test
  void theMemoryToReadGoesByColumnsAndIsNoneForText() {
    DataIndex parquet = reader("snappy.parquet").scan();
    List<Field> fields = parquet.schema().fields();
    long ofOne = parquet.estimateReadingMemory(new Schema(fields.subList(0, 1), 0));

    assertThat(ofOne).isBetween(parquet.rows() * Double.BYTES, 1L << 20);
    assertThat(parquet.estimateReadingMemory(parquet.schema())).isEqualTo(fields.size() * ofOne);
    assertThat(reader("frame.csv").scan().estimateReadingMemory(parquet.schema())).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "flags, missing=?",
    "flags, missing=1",
    "flags_v2, missing=?",
    "flags_v2_bare, missing=?",
    "flags_plain, missing=?",
    "flags_in_pages, missing=?",
    "flags_required, missing=?"
  })
  void longRunsOfFlagsAreReadLikeTheCsvFileAndTrainAlikeInBytes(String form, String missing) {
    DataReader parquet = reader(form + ".parquet").options(options(missing));
    DataReader csv = reader("flags.csv").options(options(missing));

    assertThat(read(parquet)).isEqualTo(read(csv));
    assertThat(parquet.scan().columns()).usingRecursiveComparison().isEqualTo(csv.scan().columns());
    var trainer =
        new Trainer(
            TrainingSpec.builder(ColumnRoles.withLabel("y"), Parameters.of(Map.of()))
                .rounds(2)
                .build());
    assertThat(trainer.train(parquet::read, _ -> parquet.read()).model().toBytes(ModelFormat.JSON))
        .isEqualTo(trainer.train(parquet.read()).model().toBytes(ModelFormat.JSON));
  }

  @Test
  void flagsThatEndBeforeTheirRowsAreRefused() {
    assertThatThrownBy(reader("short_run.parquet")::read)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("a page ends before its last row");
  }

  @Test
  void aChangedFlagFailsItsPagesChecksum() throws IOException {
    byte[] bytes = Files.readAllBytes(folder.resolve("one_flag.parquet"));
    bytes[300] ^= 1; // Among the page's 500 bytes of bits.

    assertThatThrownBy(DataReader.of(ByteSource.of("changed.parquet", bytes))::read)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("is it damaged")
        .hasMessageContaining("CRC");
  }

  @Test
  void notesNumbersThatAreStoredAsText() {
    assertThat(reader("as_text.parquet").scan().notes())
        .singleElement()
        .asString()
        .contains("'size' holds numbers or dates, but is stored as text", "option types");

    var options = Fixtures.options("types=size:numeric", "missing=?");
    assertThat(read(reader("as_text.parquet").options(options)))
        .containsExactly("size|zip", "1.5|'01234'", "-|'10115'", "3|'80331'");
  }

  @Test
  void readsSomeColumnsInAnyOrder() {
    Schema wanted = Schema.dense(List.of(Field.numeric("sold"), Field.categorical("count")));
    UnaryOperator<Schema> choose = _ -> wanted;
    var parquet = reader("zstd.parquet");

    assertThat(cells(Fixtures.shares(parquet, parquet.scan(), wanted, 2)))
        .isEqualTo(cells(List.of(reader("frame.csv").readShare(Collective.alone(), choose))));
  }

  @Test
  void foldersBecomeColumns() {
    assertThat(read(reader("parts"))).isEqualTo(read(reader("frame.csv")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy.parquet", "small_pages.parquet", "long.parquet"})
  void sharesAddUpToTheFile(String name) throws IOException {
    var reader = DataReader.of(inMemory(name)).threads(2);
    DataIndex index = reader.scan();
    List<String> expected = cells(List.of(reader(name).read()));

    assertThat(expected).hasSize((int) index.rows() + 1);
    assertThat(cells(Fixtures.shares(reader, index, index.schema(), 3))).isEqualTo(expected);
    assertThat(cells(MemoryGang.run(5, gang -> reader.readShare(gang, all -> all))))
        .isEqualTo(expected);
  }

  @Test
  void laterBatchesLeaveEarlierOnesAlone() {
    List<String> rows = cells(List.of(reader("long.parquet").threads(4).read()));

    assertThat(rows.subList(1, rows.size()))
        .isEqualTo(
            IntStream.range(0, 80_000)
                .mapToObj(n -> n + (n % 7 == 0 ? "|-" : "|'" + n + "'"))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"types.parquet", "integer_decimals.parquet"})
  void readsEveryFlatType(String name) {
    assertThat(read(reader(name)))
        .containsExactly(
            "int8|uint32|uint64|half|zero|whole|decimal|wide|date|millis|nanos|time|zip|binary|uuid|nothing",
            "-8|4.2949673E9|1.8446744E19|1.5|0|1.6777216E7|-12.5|0.125|2|2.5|2.5|0.25|'01234'|'ff00'"
                + "|'00000000-0000-0000-0000-000000000001'|-",
            "-|".repeat(15) + "-");
  }

  @Test
  void typesCanBeOverriddenWithoutLosingDigits() {
    var reader =
        reader("types.parquet")
            .options(
                options("types=uint64:categorical,whole:categorical,date:categorical,zip:numeric"));

    assertThat(read(reader).get(1))
        .contains("|'18446744073709551615'|", "|'16777217'|", "|'1970-01-03'|", "|1234|");
  }

  @Test
  void aNestedColumnIsRefusedOnlyIfItIsWanted() {
    var reader = reader("nested.parquet");
    DataIndex index = reader.scan();
    Schema flat = Schema.dense(List.of(Field.numeric("y.z"), Field.numeric("a.b")));

    assertThatThrownBy(() -> index.check(index.schema()))
        .hasMessage("nested.parquet: column 'tags' is nested; flatten it or ignore it");
    assertThatThrownBy(reader::read).hasMessageContaining("'tags' is nested");
    assertThat(cells(Fixtures.shares(reader, index, flat, 1)))
        .containsExactly("y.z|a.b", "3|1", "4|2");
    assertThat(reader.preview(index, 1)).containsExactly(List.of("", "1", "", "3"));
  }

  @Test
  void aCodecThatWeLackIsNamed() {
    assertThatThrownBy(reader("brotli.parquet")::scan)
        .hasMessage(
            "brotli.parquet is compressed with BROTLI; save it with snappy, zstd, gzip or lz4");
  }

  @Test
  void aDamagedFileIsTheUsersToFix() throws IOException {
    byte[] whole = Files.readAllBytes(folder.resolve("zstd.parquet"));
    byte[] overwritten = whole.clone();
    Arrays.fill(overwritten, 4, 2000, (byte) 0xff);

    for (byte[] bytes : List.of(Arrays.copyOf(whole, whole.length / 2), overwritten)) {
      assertThatThrownBy(() -> DataReader.of(ByteSource.of("a.parquet", bytes)).scan())
          .isInstanceOf(InvalidInputException.class)
          .hasMessageStartingWith("a.parquet cannot be read as Parquet");
    }
  }

  static final class Scanning {
    static void main(String[] arguments) {
      DataReader.of(Path.of(arguments[0])).scan();
    }
  }

  @Test
  void aPageThatOutgrowsTheHeapIsNotCalledDamaged() throws IOException {
    Process scan =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                Scanning.class.getName(),
                folder.resolve("huge_page.parquet").toString())
            .redirectErrorStream(true)
            .start();

    assertThat(scan.inputReader().readAllAsString())
        .contains("OutOfMemoryError")
        .doesNotContain("damaged");
  }

  @Test
  void theSizeLimitCountsDecompressedBytes() throws IOException {
    long stored = Files.size(folder.resolve("long.parquet"));

    assertThatThrownBy(reader("long.parquet").maxBytes(stored)::scan)
        .hasMessageContaining("past the limit");
  }

  @Test
  void theSizeLimitCountsAllPartsTogether() throws IOException {
    byte[] part = Files.readAllBytes(folder.resolve("zstd.parquet"));
    List<ByteSource> parts =
        IntStream.range(0, 20).mapToObj(i -> ByteSource.of("part-" + i, part)).toList();

    assertThat(DataReader.of(parts.subList(0, 1)).maxBytes(1_000_000).scan().rows())
        .isEqualTo(3000);
    assertThatThrownBy(() -> DataReader.of(parts).maxBytes(1_000_000).scan())
        .hasMessageContaining("past the limit of 1000000 bytes");
  }

  @Test
  void largeColumnsAreTheSameFromAStretchOfAFileAndFromElsewhere() throws IOException {
    byte[] file = Files.readAllBytes(folder.resolve("large.parquet"));
    Path packed = Files.write(folder.resolve("packed"), new byte[7]);
    Files.write(packed, file, StandardOpenOption.APPEND);

    for (ByteSource source :
        List.of(ByteSource.of("a", packed, 7, file.length), inMemory("large.parquet"))) {
      DataIndex index = DataReader.of(source).scan();
      assertThat(index.rows()).isEqualTo(200_000);
      assertThat(index.columns().getFirst().max()).hasValue(199_999);
    }
  }

  @Test
  void givesTheModelOfTheCsvFile() {
    assertThat(
            ModelFiles.withoutSignature(
                Fixtures.train(reader("parts"), "sold").toBytes(ModelFormat.JSON)))
        .isEqualTo(
            ModelFiles.withoutSignature(
                Fixtures.train(reader("frame.csv"), "sold").toBytes(ModelFormat.JSON)));
  }

  @Test
  void aScanOfAFewColumnsAtATimeFindsWhatReadingThemAllDoes() {
    List<String> notes = new ArrayList<>();
    Table all = reader("wide.parquet").onNote(notes::add).read();

    DataIndex index = reader("wide.parquet").scan();

    assertThat(index.schema()).isEqualTo(all.schema());
    assertThat(index.rows()).isEqualTo(80_000);
    assertThat(index.notes()).isEqualTo(notes).singleElement().asString().contains("row 69001");
    assertThat(index.columns().getLast().topCategories()).containsEntry("a", 79_999L);
    assertThat(index.columns().get(20).max()).hasValue(999);
    assertThat(reader("wide.parquet").preview(index, 2).getLast())
        .hasSize(34)
        .startsWith("1", "2")
        .endsWith("32", "33", "a");
  }
}
