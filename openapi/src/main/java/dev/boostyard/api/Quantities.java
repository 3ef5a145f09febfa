package dev.boostyard.api;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts of memory, written as Kubernetes writes them. */
public final class Quantities {
  private static final Pattern FORM =
      Pattern.compile("(\\d{1,16}(?:\\.\\d{1,3})?)(?:([KMGT])(i?))?");
  private static final String PREFIXES = "KMGT";

  private Quantities() {}

  /**
   * Reads an amount such as 512Mi, 1.5Gi or 8G.
   *
   * @throws IllegalArgumentException if it is none
   */
  public static long parseBytes(String text) {
    Matcher match = FORM.matcher(text);
    if (!match.matches()) {
      throw new IllegalArgumentException(
          "'" + text + "' is not an amount of memory; write it like 512Mi or 8Gi");
    }
    int power = match.group(2) == null ? 0 : PREFIXES.indexOf(match.group(2)) + 1;
    int base = "i".equals(match.group(3)) ? 1024 : 1000;
    return (long) (Double.parseDouble(match.group(1)) * Math.pow(base, power));
  }

  /** Writes an amount for people, such as 7.5Gi. */
  public static String formatBytes(long bytes) {
    int power = Math.min((63 - Long.numberOfLeadingZeros(bytes | 1)) / 10, PREFIXES.length());
    long tenths = Math.round(10.0 * bytes / (1L << (10 * power)));
    return (tenths / 10)
        + (tenths % 10 == 0 ? "" : "." + (tenths % 10))
        + (power == 0 ? "" : PREFIXES.charAt(power - 1) + "i");
  }
}
