package dev.boostyard.tabular;

import static dev.boostyard.engine.data.ColumnType.CATEGORICAL;
import static dev.boostyard.engine.data.ColumnType.NUMERIC;
import static dev.boostyard.tabular.Fixtures.cells;
import static dev.boostyard.tabular.Fixtures.options;
import static dev.boostyard.tabular.Fixtures.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.testing.Checkout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real datasets load untouched, as their README describes them. */
class SharedDataTest {
  private static DataIndex load(String name, String... settings) {
    var reader = DataReader.of(Checkout.sharedData(name)).options(options(settings)).threads(2);
    DataIndex index = reader.scan();
    List<Table> withIndex = Fixtures.shares(reader, index, index.schema(), 3);
    assertThat(cells(MemoryGang.run(3, gang -> reader.readShare(gang, schema -> schema))))
        .isEqualTo(cells(withIndex));
    assertThat(withIndex).allMatch(share -> Math.abs(share.rows() - index.rows() / 3) <= 1);
    return index;
  }

  private static List<String> categorical(DataIndex index) {
    return index.columns().stream()
        .filter(c -> c.type() == CATEGORICAL)
        .map(ColumnProfile::name)
        .toList();
  }

  private static ColumnProfile column(DataIndex index, String name) {
    return index.columns().get(index.schema().require(name, "tested"));
  }

  @Test
  void adult() {
    DataIndex index = load("adult.data", "header=false", "missing=?");

    assertThat(index.rows()).isEqualTo(32_561);
    assertThat(categorical(index))
        .containsExactly("f1", "f3", "f5", "f6", "f7", "f8", "f9", "f13", "f14");
    assertThat(index.columns())
        .extracting(ColumnProfile::missingCount)
        .containsExactly(0L, 1836L, 0L, 0L, 0L, 0L, 1843L, 0L, 0L, 0L, 0L, 0L, 0L, 583L, 0L);
    assertThat(column(index, "f14").topCategories())
        .containsExactly(Map.entry("<=50K", 24_720L), Map.entry(">50K", 7_841L));
    assertThat(DataReader.of(Checkout.sharedData("adult.data")).scan().schema().fields())
        .isEqualTo(index.schema().fields());
  }

  @Test
  void diamonds() {
    DataIndex index = load("diamonds.csv");

    assertThat(index.rows()).isEqualTo(53_940);
    assertThat(categorical(index)).containsExactly("cut", "color", "clarity");
    assertThat(column(index, "cut").distinctCount()).hasValue(5);
    assertThat(column(index, "price").min()).hasValue(326);
    assertThat(column(index, "price").max()).hasValue(18_823);
    assertThat(index.notes()).isEmpty();
  }

  @Test
  void penguins() {
    DataIndex index = load("penguins_raw.csv");

    assertThat(index.rows()).isEqualTo(344);
    assertThat(categorical(index))
        .containsExactly(
            "studyName",
            "Species",
            "Region",
            "Island",
            "Stage",
            "Individual ID",
            "Clutch Completion",
            "Sex",
            "Comments");
    assertThat(column(index, "Species").topCategories().values()).containsExactly(152L, 124L, 68L);
    assertThat(column(index, "Stage").topCategories()).containsOnlyKeys("Adult, 1 Egg Stage");
    assertThat(column(index, "Body Mass (g)").missingCount()).isEqualTo(2);
    assertThat(index.notes())
        .anyMatch(note -> note.contains("'Individual ID' looks like an id"))
        .anyMatch(note -> note.contains("'Date Egg' holds dates"));
  }

  @Test
  void singaporeAuto() {
    DataIndex index = load("SingaporeAuto.csv");

    assertThat(index.rows()).isEqualTo(7_483);
    assertThat(categorical(index)).containsExactly("SexInsured", "VehicleType");
    assertThat(column(index, "Clm_Count").max()).hasValue(3);
  }

  @Test
  void modeChoice() {
    DataIndex index = load("modechoice.csv");

    assertThat(index.rows()).isEqualTo(840);
    assertThat(index.columns()).hasSize(9).allMatch(column -> column.type() == NUMERIC);
  }

  @Test
  void veterans() {
    Path file = Checkout.sharedData("veterans_lung_cancer.csv");

    assertThat(load("veterans_lung_cancer.csv").rows()).isEqualTo(137);
    assertThat(read(DataReader.of(file))).filteredOn(row -> row.contains("|Infinity|")).hasSize(9);
  }

  @ParameterizedTest
  @CsvSource({"agaricus.txt.train, 6513", "agaricus.txt.test, 1611"})
  void agaricus(String name, int rows) {
    DataIndex index = load(name);

    assertThat(index.rows()).isEqualTo(rows);
    assertThat(index.schema().withSignature(null))
        .isEqualTo(new Schema(List.of(Field.numeric("label")), 127));
  }
}
