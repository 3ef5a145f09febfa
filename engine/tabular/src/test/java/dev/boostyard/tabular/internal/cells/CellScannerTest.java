package dev.boostyard.tabular.internal.cells;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellScannerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SKU-1234 | TEXT",
        "user_7 | TEXT",
        "P1234 | TEXT",
        "USD5 | TEXT",
        "PT5M | DURATION",
        "Jan 5 2024 | DATE",
        "5-Jan-2024 | DATE",
        "US$5 | WITH_UNIT",
        "EUR 5 | WITH_UNIT",
        "5EUR | WITH_UNIT"
      })
  void codesAreTextAndWhatResemblesThemIsNot(String cell, CellKind kind) {
    var settings = ReadSettings.defaults();

    assertThat(new CellScanner(settings, Notation.assumed(settings)).scan(cell)).isEqualTo(kind);
  }
}
