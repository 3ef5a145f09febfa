package dev.boostyard.tabular.internal.cells;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises dates, times and durations. Their value is in days, of dates since 1970 in UTC. */
public final class DateScanner {
  private static final String THEN_TIME = "(?:(?:T|,? +)(?<time>.+))?";
  private static final Pattern DIGITS =
      Pattern.compile("(\\d{1,4})([-/.])(\\d{1,2})\\2(\\d{1,4})" + THEN_TIME);
  private static final List<Pattern> MONTH_BY_NAME =
      List.of(
          Pattern.compile(
              "(?<day>\\d{1,2})[- ](?<month>\\p{Alpha}{3,9})[- ](?<year>\\d{4}|\\d{2})"
                  + THEN_TIME),
          Pattern.compile(
              "(?<month>\\p{Alpha}{3,9}) (?<day>\\d{1,2}),? (?<year>\\d{4})" + THEN_TIME));
  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{1,2}):(\\d{2})(?::(\\d{2})(?:[.,](\\d{1,9}))?)?(?:\\h?([AaPp])[Mm])?"
              + "(?: ?(?:Z|UTC|GMT|([+-]\\d{2}(?::?\\d{2})?)))?");
  private static final int SHORTEST = 4;
  private static final int LONGEST = 48;
  private static final int SECONDS_PER_DAY = 86_400;

  private final boolean dayFirst;
  private final boolean orderIsGiven;
  private double value;

  /** {@code dayFirst} decides the value of 01/02/2024. */
  public DateScanner(boolean dayFirst, boolean orderIsGiven) {
    this.dayFirst = dayFirst;
    this.orderIsGiven = orderIsGiven;
  }

  public static double days(Instant instant) {
    return days(instant.getEpochSecond(), instant.getNano());
  }

  static double days(long seconds, int nanoseconds) {
    return (seconds + nanoseconds / 1e9) / SECONDS_PER_DAY;
  }

  /** A date or a timestamp in ISO 8601, to the millisecond. */
  public static String spell(double days) {
    String instant = Instant.ofEpochMilli(Math.round(days * SECONDS_PER_DAY * 1000)).toString();
    return instant.replace("T00:00:00Z", "");
  }

  /** Takes a number such as 20240131 for a date, if it is one. */
  public boolean scanCompact(double number) {
    int digits = (int) number;
    return digits == number
        && digits >= 1000_01_01
        && digits <= 9999_12_31
        && at(digits / 10_000, digits / 100 % 100, digits % 100, null) == CellKind.DATE;
  }

  /** The last date scanned. */
  double value() {
    return value;
  }

  /** Returns one of the kinds of date, {@code TIME}, {@code DURATION} or {@code TEXT}. */
  CellKind scan(char[] text, int from, int to) {
    if (to - from < SHORTEST || to - from > LONGEST) {
      return CellKind.TEXT;
    }
    String cell = new String(text, from, to - from);
    Matcher date = DIGITS.matcher(cell);
    if (date.matches()) {
      return scanDigits(date);
    }
    for (Pattern pattern : MONTH_BY_NAME) {
      if (date.usePattern(pattern).matches()) {
        int day = Integer.parseInt(date.group("day"));
        return at(year(date.group("year")), month(date.group("month")), day, date.group("time"));
      }
    }
    if (at(1970, 1, 1, cell) == CellKind.DATE) {
      return CellKind.TIME;
    }
    Optional<Duration> duration = Durations.parse(cell);
    value = duration.map(Durations::days).orElse(Double.NaN);
    return duration.isPresent() ? CellKind.DURATION : CellKind.TEXT;
  }

  private CellKind scanDigits(Matcher date) {
    int first = Integer.parseInt(date.group(1));
    int second = Integer.parseInt(date.group(3));
    String last = date.group(4);
    String time = date.group("time");
    if (date.group(1).length() == 4) {
      return at(first, second, Integer.parseInt(last), time);
    }
    // 1/2/24 and 01.02.24 are dates, but 1.2.24 is a version.
    boolean shortYear = last.length() == 2 && (date.group(2).equals("/") || date.end(4) == 8);
    if (last.length() != 4 && !shortYear) {
      return CellKind.TEXT;
    }
    CellKind kind =
        first > 12
            ? CellKind.DAY_FIRST
            : second > 12
                ? CellKind.MONTH_FIRST
                : first == second ? CellKind.DATE : CellKind.DAY_OR_MONTH;
    boolean dayLeads = first > 12 || (second <= 12 && dayFirst);
    if (at(year(last), dayLeads ? second : first, dayLeads ? first : second, time)
        == CellKind.TEXT) {
      return CellKind.TEXT;
    }
    return shortYear && !orderIsGiven ? CellKind.SHORT_YEAR : kind;
  }

  private CellKind at(int year, int month, int day, @Nullable String timeText) {
    Matcher time = timeText == null ? null : TIME.matcher(timeText);
    if (time != null && !time.matches()) {
      return CellKind.TEXT;
    }
    try {
      LocalDateTime local =
          LocalDate.of(year, month, day).atTime(time == null ? LocalTime.MIDNIGHT : clock(time));
      String offset = time == null ? null : time.group(6);
      value = days(local.toInstant(offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset)));
      return CellKind.DATE;
    } catch (DateTimeException _) {
      return CellKind.TEXT;
    }
  }

  private static LocalTime clock(Matcher time) {
    int hour = Integer.parseInt(time.group(1));
    if (time.group(5) != null) {
      hour = hour % 12 + (time.group(5).equalsIgnoreCase("p") ? 12 : 0);
    }
    String fraction = Objects.requireNonNullElse(time.group(4), "");
    return LocalTime.of(
        hour,
        Integer.parseInt(time.group(2)),
        time.group(3) == null ? 0 : Integer.parseInt(time.group(3)),
        Integer.parseInt(fraction + "0".repeat(9 - fraction.length())));
  }

  /** Two digits mean 1969 to 2068, as in POSIX. */
  private static int year(String digits) {
    int year = Integer.parseInt(digits);
    return digits.length() > 2 ? year : year + (year < 69 ? 2000 : 1900);
  }

  /** The number of the month with this English name or abbreviation, or 0. */
  private static int month(String name) {
    for (Month month : Month.values()) {
      if (month.name().regionMatches(true, 0, name, 0, name.length())) {
        return month.getValue();
      }
    }
    return 0;
  }
}
