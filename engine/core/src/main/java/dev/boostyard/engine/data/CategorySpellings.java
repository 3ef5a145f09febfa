package dev.boostyard.engine.data;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The spellings that tools give to one category. pandas writes an integer column that has gaps as
 * 7.0, R writes 100000 as 1e+05, and each has its own true and its own midnight. A leading zero
 * counts, since 01234 is a code.
 */
public final class CategorySpellings {
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,17}");

  private static final Pattern ZERO_FRACTION = Pattern.compile("(" + INTEGER + ")(?:\\.0*|,00?)");

  /** Not 2E4, which may be a room. */
  private static final Pattern EXPONENT =
      Pattern.compile("-?[1-9](?:\\.[0-9]{1,17}[eE]\\+?|[eE]\\+)[0-9]{1,2}");

  private static final Pattern TIMESTAMP =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d:\\d\\d)(?:\\.0+)?(?:Z|\\+00:00)?");

  private CategorySpellings() {}

  /** The same text for all spellings of a category. */
  public static String plain(String name) {
    if (isBoolean(name)) {
      return name.toLowerCase(Locale.ROOT);
    }
    Matcher match = ZERO_FRACTION.matcher(name);
    if (match.matches()) {
      return match.group(1);
    }
    if (match.usePattern(TIMESTAMP).matches()) {
      return match.group(1) + (match.group(2).equals("00:00:00") ? "" : " " + match.group(2));
    }
    if (match.usePattern(EXPONENT).matches()) {
      String digits = new BigDecimal(name).stripTrailingZeros().toPlainString();
      return isInteger(digits) ? digits : name;
    }
    return name;
  }

  /** Whether the name is an integer in its plain spelling. */
  public static boolean isInteger(String name) {
    return INTEGER.matcher(name).matches();
  }

  public static boolean isBoolean(String name) {
    return name.equalsIgnoreCase("true") || name.equalsIgnoreCase("false");
  }

  /**
   * One name for each category: an integer if all are, and otherwise the first of its spellings in
   * sorted order, so that XGBoost still finds the text that a frame holds.
   */
  public static List<String> distinct(Collection<String> names) {
    Map<String, String> byPlain = new TreeMap<>();
    names.forEach(
        name -> byPlain.merge(plain(name), name, BinaryOperator.minBy(Comparator.naturalOrder())));
    boolean integers = byPlain.keySet().stream().allMatch(CategorySpellings::isInteger);
    return List.copyOf(integers ? byPlain.keySet() : byPlain.values());
  }
}
