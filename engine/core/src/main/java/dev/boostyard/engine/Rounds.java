package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;
import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which of a model's boosting rounds predict. */
public final class Rounds {
  /** Up to the one that early stopping chose. */
  public static final Rounds BEST = new Rounds(0, -1);

  public static final Rounds ALL = new Rounds(0, -2);

  private static final Pattern RANGE = Pattern.compile("(?:(\\d{1,9}):)?(\\d{1,9})");

  private final int from;
  private final int to;

  private Rounds(int from, int to) {
    this.from = from;
    this.to = to;
  }

  /** XGBoost's {@code iteration_range}: counted from 0, and without round {@code to}. */
  public static Rounds range(int from, int to) {
    if (from < 0 || to <= from) {
      throw PARAMETER.error(
          "rounds is %d:%d, which holds no round; the end is not included".formatted(from, to));
    }
    return new Rounds(from, to);
  }

  /**
   * Reads {@code best}, {@code all}, a number of first rounds, or a range such as {@code 10:20}.
   */
  public static Rounds parse(String text) {
    Matcher range = RANGE.matcher(text);
    if (range.matches()) {
      return range(
          Integer.parseInt(requireNonNullElse(range.group(1), "0")),
          Integer.parseInt(range.group(2)));
    }
    return switch (text) {
      case "best" -> BEST;
      case "all" -> ALL;
      default ->
          throw PARAMETER.error(
              "rounds must be best, all, a number of first rounds, or a range such as 10:20");
    };
  }

  int from() {
    return from;
  }

  int to(Model model) {
    if (equals(ALL)) {
      return model.rounds();
    }
    if (equals(BEST)) {
      int best =
          model
              .bestIteration()
              .orElseThrow(
                  () ->
                      PARAMETER.error(
                          "rounds is best, but the model was trained without early stopping; leave"
                              + " it out"));
      return Math.min(best + 1, model.rounds());
    }
    if (to > model.rounds()) {
      throw PARAMETER.error("rounds is %s, but the model has %d".formatted(this, model.rounds()));
    }
    return to;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rounds that && from == that.from && to == that.to;
  }

  @Override
  public int hashCode() {
    return 31 * from + to;
  }

  /** As {@link #parse} reads it. */
  @Override
  public String toString() {
    return equals(BEST) ? "best" : equals(ALL) ? "all" : from + ":" + to;
  }
}
