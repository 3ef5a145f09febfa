package dev.boostyard.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Progress;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class DisplayTest {
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();

  private Display display(boolean isTerminal) {
    return new Display(new PrintStream(output, true, UTF_8), isTerminal);
  }

  @Test
  void reportedProgressIsABarOnlyOnATerminalAndLeavesNoTrace() {
    display(false).progress(new Progress(1, 4));
    Display terminal = display(true);
    terminal.progress(new Progress(7, 0));
    assertThat(output.toString(UTF_8)).isEmpty();

    terminal.progress(new Progress(1, 4));
    terminal.finish();

    assertThat(output.toString(UTF_8))
        .contains("[#####...............] round 1/4")
        .endsWith("\r\033[K");
  }

  @Test
  void aPipeGetsEveryTenthOfTheRoundsAndTheLastOne() {
    Display display = display(false);

    for (int round = 1; round <= 47; round++) {
      display.log("", "round " + round + "/200");
    }
    display.say("stopped early");

    assertThat(output.toString(UTF_8).lines())
        .containsExactly(
            "round 1/200", "round 20/200", "round 40/200", "round 47/200", "stopped early");
  }

  @Test
  void aTerminalGetsABarBetweenThem() {
    display(true).log("", "round 55/100");

    assertThat(output.toString(UTF_8))
        .contains("[###########.........] round 55/100")
        .doesNotContain("\n");
  }

  @Test
  void textFromDataCannotSteerTheTerminal() {
    display(false).say("column '\033[2J'");

    assertThat(output.toString(UTF_8).lines()).containsExactly("column '?[2J'");
  }
}
