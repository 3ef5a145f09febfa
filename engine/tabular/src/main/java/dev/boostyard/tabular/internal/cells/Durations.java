package dev.boostyard.tabular.internal.cells;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises lengths of time, as pandas, Python, databases and ISO 8601 write them. */
public final class Durations {
  private static final String CLOCK =
      "(?<sign>[-+]?)(?<h>\\d{1,7}):(?<m>[0-5]\\d):(?<s>[0-5]\\d(?:\\.\\d{1,9})?)";

  /** The clock has its own sign: -1 days +22:00:00 is two hours ago. */
  private static final Pattern WRITTEN =
      Pattern.compile("(?:(?<days>-?\\d{1,7}) days?(?:,? (?=.)|$))?(?:" + CLOCK + ")?");

  private static final Pattern ISO = Pattern.compile("-?P[-\\d.DTHM]*\\d[DHMS]");

  private Durations() {}

  static Optional<Duration> parse(String cell) {
    Matcher written = WRITTEN.matcher(cell);
    try {
      if (!written.matches()) {
        return ISO.matcher(cell).matches() ? Optional.of(Duration.parse(cell)) : Optional.empty();
      }
      Duration days =
          Duration.ofDays(Long.parseLong(requireNonNullElse(written.group("days"), "0")));
      if (written.group("h") == null) {
        return Optional.of(days);
      }
      String clock =
          "%sPT%sH%sM%sS"
              .formatted(
                  written.group("sign"),
                  written.group("h"),
                  written.group("m"),
                  written.group("s"));
      return Optional.of(days.plus(Duration.parse(clock)));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  /** By the arithmetic of timestamps, so that one value has one float in every unit. */
  public static double days(Duration duration) {
    return DateScanner.days(duration.getSeconds(), duration.getNano());
  }
}
