package dev.boostyard.node;

import dev.boostyard.engine.Folds;
import dev.boostyard.engine.TrainingListener.MetricValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The log line of a finished round: {@code round 7/100 train-logloss 0.41203}. */
public record RoundLine(int round, int total, String metrics) {
  private static final Pattern FORM = Pattern.compile("round (\\d{1,9})/(\\d{1,9})(.*)");
  private static final MathContext DIGITS = new MathContext(5);
  private static final MathContext SPREAD_DIGITS = new MathContext(2);

  static RoundLine of(int round, int total, List<MetricValue> metrics) {
    var text = new StringBuilder();
    boolean hasFolds = metrics.stream().anyMatch(metric -> metric.set().equals(Folds.SPREAD_SET));
    for (MetricValue metric : metrics) {
      if (hasFolds && (Folds.isFoldSet(metric.set()) || metric.set().equals(Folds.SPREAD_SET))) {
        continue;
      }
      text.append("  ").append(metric.set()).append('-').append(metric.metric());
      text.append(' ').append(format(metric.value()));
      if (metric.set().equals(Folds.MEAN_SET)) {
        metrics.stream()
            .filter(
                other ->
                    other.set().equals(Folds.SPREAD_SET) && other.metric().equals(metric.metric()))
            .forEach(spread -> text.append(formatSpread(spread.value())));
      }
    }
    return new RoundLine(round, total, text.toString());
  }

  /** A metric's value for people. */
  public static String format(double value) {
    return format(value, DIGITS);
  }

  /** What follows the folds' mean. */
  static String formatSpread(double spread) {
    return " ±" + format(spread, SPREAD_DIGITS);
  }

  private static String format(double value, MathContext digits) {
    return Double.isFinite(value)
        ? new BigDecimal(value, digits).toPlainString()
        : String.valueOf(value);
  }

  public static Optional<RoundLine> parse(String line) {
    Matcher match = FORM.matcher(line);
    return match.matches()
        ? Optional.of(
            new RoundLine(
                Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2)), match.group(3)))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return "round " + round + "/" + total + metrics;
  }
}
