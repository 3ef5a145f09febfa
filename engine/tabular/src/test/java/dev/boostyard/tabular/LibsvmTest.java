package dev.boostyard.tabular;

import static dev.boostyard.tabular.Fixtures.cells;
import static dev.boostyard.tabular.Fixtures.read;
import static dev.boostyard.tabular.Fixtures.scan;
import static dev.boostyard.tabular.Fixtures.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LibsvmTest {
  @Test
  void readsEntriesAsWritten() {
    assertThat(read("# comment\n+1 3:0 10:-1.5e1\r\n\n-1\t7:2 0:nan # why\n0\n"))
        .containsExactly("label", "1|3:0|10:-15", "-1|0:-|7:2", "0");
  }

  @Test
  void readsQueriesAndWeights() {
    assertThat(read("2:0.5 qid:7 1:1\n0:2 qid:8 2:1\n"))
        .containsExactly("label|weight|qid", "2|0.5|7|1:1", "0|2|8|2:1");
  }

  @Test
  void theWidthIsOneMoreThanTheHighestFeatureOfAnyRank() {
    ByteSource file = source("1 1:1\n".repeat(20_000) + "0 999999:1\n");

    assertThat(MemoryGang.run(3, gang -> DataReader.of(file).readShare(gang, all -> all)))
        .allMatch(share -> share.schema().sparseWidth() == 1_000_000);
  }

  @Test
  void featuresBeyondTheWantedWidthAreDropped() {
    Table table =
        DataReader.of(source("1 1:1 5:2\n"))
            .readShare(Collective.alone(), _ -> new Schema(List.of(), 5));

    assertThat(cells(List.of(table))).containsExactly("", "1:1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1 1:1 2:x      | line 2: '2:x' has a value that is not a number
          1 1:1 2        | line 2: '2' is not of the form index:value
          1 -2:1         | line 2: '-2:1' is not of the form index:value
          1 2:1 2:1      | line 2: feature 2 is given twice
          1 qid:1 2:1    | line 2: qid: must follow the label in every row or in none
          3:1 4:1        | line 2: '3:1' is not a label
          1,2 4:1        | line 2: '1,2' holds several labels
          1 9999999999:1 | line 2: '9999999999:1' is past the limit of 67108864 features
          """)
  void refuses(String row, String message) {
    assertThatThrownBy(() -> scan("0 1:1\n" + row))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("data.csv, " + message);
  }
}
