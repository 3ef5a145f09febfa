package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.cells;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderTest {
  @TempDir Path folder;

  private void write(String name, byte[] content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), content);
  }

  private void write(String name, String text) throws IOException {
    write(name, text.getBytes(UTF_8));
  }

  @Test
  void readsPartsInNameOrderAndMatchesColumnsByName() throws IOException {
    write("year=2024/city=a%2Fb+c/part-1.csv.gz", Fixtures.gzip("y;x\nd;4\n".getBytes(UTF_8)));
    write("year=2024/city=a%2Fb+c/part-0.csv", "x,y\n3,c");
    write("year=2023/city=__HIVE_DEFAULT_PARTITION__/part-0.csv", "x,y\n1,a\n2,b\n");
    write("year=2022/city=z/empty.csv", "");
    write("year=2022/city=z/header.csv", "x,y\n");
    write("_SUCCESS", "done");
    write("_temporary/0/part-9.csv", "junk");
    write("year=2024/.part-0.csv.crc", "junk");
    var reader = DataReader.of(folder);
    List<String> expected =
        List.of(
            "x|y|year|city",
            "1|'a'|2023|-",
            "2|'b'|2023|-",
            "3|'c'|2024|'a/b+c'",
            "4|'d'|2024|'a/b+c'");
    DataIndex index = reader.scan();

    for (int ranks = 1; ranks <= 7; ranks++) {
      assertThat(cells(MemoryGang.run(ranks, gang -> reader.readShare(gang, all -> all))))
          .isEqualTo(expected);
      assertThat(cells(Fixtures.shares(reader, index, index.schema(), ranks))).isEqualTo(expected);
    }
  }

  @Test
  void countsLinesWithinEachPart() throws IOException {
    write("a.csv", "x,y\n1,2\n3,4\n");
    write("b.csv", "x,y\n5,6\nseven,8\n");

    assertThatThrownBy(
            () -> MemoryGang.run(3, gang -> DataReader.of(folder).readShare(gang, all -> all)))
        .hasMessageStartingWith("b.csv, line 3, column 'x': 'seven'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          x,z/1,2     | b.csv has column 'z', but a.csv does not
          x/1         | a.csv has column 'y', but b.csv does not
          1 2:1/0 3:1 | b.csv is LIBSVM, but a.csv is CSV
          """)
  void refusesPartsThatDoNotMatch(String second, String message) throws IOException {
    write("a.csv", "x,y\n1,2\n");
    write("b.csv", second.replace('/', '\n'));

    assertThatThrownBy(DataReader.of(folder)::scan).hasMessageStartingWith(message);
  }

  @Test
  void refusesWhatHasNoData() {
    assertThatThrownBy(DataReader.of(folder)::scan).hasMessage(folder + " has no rows of data");
    assertThatThrownBy(() -> DataReader.of(folder.resolve("a.csv")))
        .hasMessageEndingWith("a.csv does not exist");
  }
}
