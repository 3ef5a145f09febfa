package dev.boostyard.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TerminalTextTest {
  @Test
  void coloursPass() {
    String text = "\033[1;31ma\033[0m\t\033[38;5;208mb\033[m\033[01;48;2;1;2;3mc $1 \\ é\n";
    assertThat(TerminalText.safe(text)).isEqualTo(text);
  }

  @Test
  void otherSequencesAreDropped() {
    for (String sequence :
        List.of(
            "[2J",
            "[1A",
            "[?1049h",
            "[6n",
            "[8m",
            "[1;5m",
            "[>4;2m",
            "]52;c;aGk=\007",
            "]8;;x\033\\",
            "(0")) {
      assertThat(TerminalText.safe("a\033" + sequence + "b")).as(sequence).isEqualTo("ab");
    }
  }

  @Test
  void noMixtureLeavesAControlCharacterOutsideAColour() {
    String alphabet = "\033\033\033[[]];;1238mJP\007\\\r\b\u009b\u009d\177";
    var random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      var text = new StringBuilder();
      random.ints(12, 0, alphabet.length()).forEach(at -> text.append(alphabet.charAt(at)));
      assertThat(TerminalText.safe(text.toString()).replaceAll("\\e\\[[\\d;]*m", ""))
          .doesNotContainPattern("\\p{Cc}");
    }
  }
}
