package dev.boostyard.node;

import static java.util.stream.Collectors.joining;

import dev.boostyard.engine.MetricDirection;
import dev.boostyard.engine.Trial;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The log line of a trial that has ended: {@code trial 7/30 complete: logloss 0.41203 ±0.012 at
 * round 132; eta=0.1 max_depth=6}.
 *
 * @param outcome all that follows the numbers
 */
public record TrialLine(int number, int total, String outcome) {
  private static final Pattern FORM = Pattern.compile("trial (\\d{1,9})/(\\d{1,9}) (.*)");
  private static final Pattern SCORE =
      Pattern.compile("(?:complete|pruned): (\\S+) (-?\\d+(?:\\.\\d+)?) ");

  static TrialLine of(Trial trial, int total) {
    String result = trial.status() == Trial.Status.FAILED ? trial.error() : scoreOf(trial);
    String parameters =
        trial.parameters().entrySet().stream().map(Object::toString).collect(joining(" "));
    return new TrialLine(
        trial.number(),
        total,
        trial.status().name().toLowerCase(Locale.ROOT) + ": " + result + "; " + parameters);
  }

  /** Such as {@code logloss 0.41203 ±0.012 at round 132}. */
  public static String scoreOf(Trial trial) {
    String spread = trial.scores().size() > 1 ? RoundLine.formatSpread(trial.spread()) : "";
    return trial.metric()
        + " "
        + RoundLine.format(trial.score())
        + spread
        + " at round "
        + trial.rounds();
  }

  public static Optional<TrialLine> parse(String line) {
    Matcher match = FORM.matcher(line);
    return match.matches()
        ? Optional.of(
            new TrialLine(
                Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2)), match.group(3)))
        : Optional.empty();
  }

  /** The score as it is shown, negated where higher is better; empty if there is none. */
  public OptionalDouble loss() {
    Matcher match = SCORE.matcher(outcome);
    if (!match.lookingAt()) {
      return OptionalDouble.empty();
    }
    double score = Double.parseDouble(match.group(2));
    boolean isGain =
        MetricDirection.of(match.group(1)).equals(Optional.of(MetricDirection.MAXIMIZE));
    return OptionalDouble.of(isGain ? -score : score);
  }

  @Override
  public String toString() {
    return "trial " + number + "/" + total + " " + outcome;
  }
}
