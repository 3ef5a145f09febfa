package dev.boostyard.tabular;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadsheetTextTest {
  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+A1", "-1+2", "@SUM(A1)", " =1", "\tx", "\rx", "-1\n=2"})
  void aFormulaIsMarkedAsText(String cell) {
    assertThat(SpreadsheetText.of(cell)).isEqualTo("'" + cell);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "+2.5", "-1,5", "-1e-7", "-.5", "<=50K", "a=b"})
  void numbersAndPlainTextStayAsTheyAre(String cell) {
    assertThat(SpreadsheetText.of(cell)).isEqualTo(cell);
  }
}
