package dev.boostyard.cli.support;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Progress;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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

  private static final List<String> TRIALS =
      List.of(
          "trial 2/9 complete: auc 0.71 ±0.01 at round 5; eta=0.1",
          "trial 1/9 failed: the margins are not finite; eta=9.0",
          "trial 3/9 pruned: auc 0.80 ±0.02 at round 7; eta=0.3");

  @Test
  void aPipeGetsEveryTrial() {
    Display display = display(false);
    TRIALS.forEach(line -> display.log("", line));

    assertThat(output.toString(UTF_8).lines()).isEqualTo(TRIALS);
  }

  @Test
  void aTerminalGetsTheFailedTrialsAndALeaderboard() {
    Display display = display(true);
    TRIALS.forEach(line -> display.log("", line));
    display.say("done");

    List<String> screen = new ArrayList<>();
    for (String line :
        output
            .toString(UTF_8)
            .lines()
            .flatMap(each -> Stream.of(each.split("(?=\033\\[A)")))
            .toList()) {
      if (line.startsWith("\033[A")) {
        screen.removeLast();
      }
      String text = line.replaceAll("\033\\[[?\\d]*[a-zA-Z]", "");
      if (!text.isEmpty()) {
        screen.add(text);
      }
    }
    assertThat(screen)
        .containsExactly(
            TRIALS.get(1),
            "3 of up to 9 trials have ended; the best so far:",
            "    3  pruned: auc 0.80 ±0.02 at round 7; eta=0.3",
            "    2  complete: auc 0.71 ±0.01 at round 5; eta=0.1",
            "done");
  }

  @Test
  void aSpreadIsSpeltInAsciiWhereThereIsNothingElse() {
    new Display(new PrintStream(output, true, US_ASCII), false).say("0.71 ±0.01");

    assertThat(output.toString(UTF_8).strip()).isEqualTo("0.71 +/-0.01");
  }
}
