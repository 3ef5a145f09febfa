package dev.boostyard.engine.internal.params;

import dev.boostyard.engine.Spelling;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The values that a parameter takes.
 *
 * @param description completes "choose …" in errors, and stands in the docs
 * @param parser takes the value as JSON or a command line gives it, or throws {@link Unfit}
 */
public record Domain<T>(String description, Function<Object, T> parser) {
  /** Of one number or word. Parsing a number takes time by the square of its length. */
  private static final int MOST_CHARACTERS = 200;

  static final Domain<Double> NUMBER = number("a number", _ -> true);
  static final Domain<Double> NOT_NEGATIVE = number("a number of at least 0", x -> x >= 0);
  static final Domain<Double> POSITIVE = number("a number above 0", x -> (float) x > 0);
  static final Domain<Double> SHARE = number("a number from 0 to 1", x -> x >= 0 && x <= 1);
  static final Domain<Double> FRACTION =
      number("a number above 0 and up to 1", x -> x > 0 && x <= 1);
  static final Domain<Long> INTEGER = new Domain<>("an integer", Domain::parseLong);
  static final Domain<Boolean> FLAG = new Domain<>("true or false", Domain::parseFlag);
  static final Domain<String> TEXT = new Domain<>("text", Domain::parseText);

  /** A value outside the domain. The message, if not empty, replaces the usual advice. */
  static final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unfit() {
      this("");
    }

    Unfit(String advice) {
      super(advice);
    }
  }

  /** A number that is finite as a float, which is how XGBoost holds its parameters. */
  static Domain<Double> number(String description, DoublePredicate fits) {
    return new Domain<>(description, raw -> parseDecimal(raw).doubleValue())
        .where(description, x -> Float.isFinite(x.floatValue()) && fits.test(x));
  }

  static Domain<Integer> atLeast(int least) {
    return integer("an integer of at least " + least, least, Integer.MAX_VALUE);
  }

  static Domain<Integer> between(int least, int most) {
    return integer("an integer from " + least + " to " + most, least, most);
  }

  private static Domain<Integer> integer(String description, int least, int most) {
    return INTEGER.where(description, n -> n >= least && n <= most).map(Long::intValue);
  }

  static Domain<String> oneOf(String... choices) {
    return oneOf(String.join(" or ", choices), List.of(choices));
  }

  static Domain<String> oneOf(String description, List<String> choices) {
    return new Domain<>(
        description,
        raw -> {
          String text = TEXT.parse(raw);
          if (!choices.contains(text)) {
            throw new Unfit("; choose " + description + Spelling.hint(text, choices));
          }
          return text;
        });
  }

  T parse(Object raw) {
    return parser.apply(raw);
  }

  /** Refuses values that XGBoost takes and we do not, saying what they ask for. */
  Domain<T> refusing(String what, String... values) {
    return new Domain<>(
        description,
        raw -> {
          if (List.of(values).contains(TEXT.parse(raw))) {
            throw new Unfit(", but " + what + " is not supported; choose " + description);
          }
          return parse(raw);
        });
  }

  /** Takes only the value that switches an unsupported feature off. */
  Domain<T> only(T off, String what) {
    return new Domain<>(
        off.toString(),
        raw -> {
          if (!parse(raw).equals(off)) {
            throw new Unfit(", but " + what + " is not supported; leave it out");
          }
          return off;
        });
  }

  Domain<T> where(String narrowed, Predicate<T> fits) {
    return new Domain<>(
        narrowed,
        raw -> {
          T value = parse(raw);
          if (!fits.test(value)) {
            throw new Unfit();
          }
          return value;
        });
  }

  <R> Domain<R> map(Function<T, R> conversion) {
    return new Domain<>(description, parser.andThen(conversion));
  }

  /** One value or several. */
  Domain<List<T>> list(String plural) {
    return list(plural, Integer.MAX_VALUE);
  }

  Domain<List<T>> list(String plural, int most) {
    return new Domain<>(
        plural,
        raw -> {
          List<Object> items = Literal.items(raw);
          if (items.size() > most) {
            throw new Unfit(
                ", which has %d entries; give at most %d".formatted(items.size(), most));
          }
          List<T> values = new ArrayList<>();
          items.forEach(item -> values.add(parse(item)));
          return List.copyOf(values);
        });
  }

  private static String parseText(Object raw) {
    String text = raw.toString().strip();
    if (text.length() > MOST_CHARACTERS) {
      throw new Unfit(", but a value may have %d characters".formatted(MOST_CHARACTERS));
    }
    return text;
  }

  private static BigDecimal parseDecimal(Object raw) {
    try {
      return new BigDecimal(TEXT.parse(raw));
    } catch (NumberFormatException e) {
      throw new Unfit();
    }
  }

  private static long parseLong(Object raw) {
    try {
      return parseDecimal(raw).longValueExact();
    } catch (ArithmeticException e) {
      throw new Unfit();
    }
  }

  private static boolean parseFlag(Object raw) {
    return switch (TEXT.parse(raw).toLowerCase(Locale.ROOT)) {
      case "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw new Unfit();
    };
  }
}
