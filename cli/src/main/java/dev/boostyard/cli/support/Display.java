package dev.boostyard.cli.support;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.boostyard.api.Progress;
import dev.boostyard.api.TerminalText;
import dev.boostyard.node.RoundLine;
import dev.boostyard.node.TrialLine;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Progress on standard error. About ten rounds of a job are printed, and on a terminal a bar shows
 * the ones between. Each trial of a search is printed, but a terminal gets a leaderboard instead.
 */
public final class Display {
  private static final int ROUNDS_PRINTED = 10;
  private static final int BAR_WIDTH = 20;
  private static final Duration LONGEST_QUIET = Duration.ofSeconds(30);
  private static final Duration FRAME = Duration.ofMillis(50);
  private static final Pattern CONTROL_CHARACTERS = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");
  private static final String ERASE_LINE = "\r\033[K";

  private static final String ERASE_LINE_ABOVE = "\033[A" + ERASE_LINE;

  /** A bar that wrapped could not be erased. */
  private static final String WRAP_OFF = "\033[?7l";

  private static final String WRAP_ON = "\033[?7h";

  private final PrintStream out;
  private final boolean isTerminal;
  private @Nullable Supplier<String> unprintedRound;
  private boolean hasBar;
  private final Leaderboard leaderboard = new Leaderboard();
  private int leaderboardLines;
  private long lastPrinted = System.nanoTime();
  private long lastDrawn = System.nanoTime() - FRAME.toNanos();

  Display(PrintStream out, boolean isTerminal) {
    this.out = out;
    this.isTerminal = isTerminal;
  }

  public static Display standardError() {
    return new Display(System.err, Boolean.getBoolean("boostyard.terminal"));
  }

  /** Text from a data file must not be able to steer the terminal. */
  static String printable(String text) {
    return CONTROL_CHARACTERS.matcher(text).replaceAll("?");
  }

  /** Containers often have no locale, and then only ASCII. */
  private String spelt(String text) {
    return printable(out.charset().equals(US_ASCII) ? text.replace("±", "+/-") : text);
  }

  public boolean isTerminal() {
    return isTerminal;
  }

  /** Shows a line of a node's log. */
  public synchronized void log(String prefix, String line) {
    Optional<TrialLine> trial = isTerminal ? TrialLine.parse(line) : Optional.empty();
    if (trial.isPresent()) {
      show(prefix + line, trial.get());
      return;
    }
    RoundLine.parse(line)
        .ifPresentOrElse(
            round -> log(prefix, round.round(), round.total(), () -> round),
            () -> say(prefix + line));
  }

  /** Shows a round, and asks for its line only to print or draw it. */
  public synchronized void log(String prefix, int round, int total, Supplier<RoundLine> line) {
    if (round == 1
        || round == total
        || round % Math.ceilDiv(total, ROUNDS_PRINTED) == 0
        || System.nanoTime() - lastPrinted > LONGEST_QUIET.toNanos()) {
      print(prefix + line.get());
      return;
    }
    unprintedRound = () -> prefix + line.get();
    draw(line);
  }

  public synchronized void say(String line) {
    finish();
    print(line);
  }

  /** Shows a line that users' code has printed, in its colours. */
  public synchronized void relay(String line) {
    finish();
    write(TerminalText.safe(line));
  }

  /** Prints the latest round in place of the bar: early stopping can make any round the last. */
  public synchronized void finish() {
    if (unprintedRound != null) {
      print(unprintedRound.get());
    } else if (hasBar) {
      out.print(ERASE_LINE);
      hasBar = false;
    }
  }

  /** Redraws the leaderboard, which stays as it is once anything else is printed. */
  private void show(String line, TrialLine trial) {
    finish();
    out.print(ERASE_LINE_ABOVE.repeat(leaderboardLines));
    if (trial.loss().isEmpty()) {
      print(line);
    }
    leaderboard.add(trial);
    List<String> lines = leaderboard.lines();
    lines.forEach(each -> out.println(WRAP_OFF + spelt(each) + WRAP_ON));
    leaderboardLines = lines.size();
  }

  /** For a job whose log has no rounds: on a terminal, draws what it has reported. */
  public synchronized void progress(Progress progress) {
    if (progress.total() > 0) {
      draw(() -> new RoundLine(progress.round(), progress.total(), ""));
    }
  }

  private void draw(Supplier<RoundLine> line) {
    long now = System.nanoTime();
    if (isTerminal && now - lastDrawn > FRAME.toNanos()) {
      RoundLine round = line.get();
      hasBar = true;
      lastDrawn = now;
      int done = (int) Math.min(BAR_WIDTH, (long) BAR_WIDTH * round.round() / round.total());
      String bar = "[" + "#".repeat(done) + ".".repeat(BAR_WIDTH - done) + "] ";
      out.print(ERASE_LINE + WRAP_OFF + bar + spelt(round.toString()) + WRAP_ON);
      out.flush();
    }
  }

  private void print(String line) {
    write(spelt(line));
  }

  private void write(String safeLine) {
    out.println((isTerminal ? ERASE_LINE : "") + safeLine);
    hasBar = false;
    unprintedRound = null;
    leaderboardLines = 0;
    lastPrinted = System.nanoTime();
  }
}
