package dev.boostyard.engine;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps errors short, whatever the size of the values that they name. */
public final class Excerpt {
  private static final int VALUE_CHARACTERS = 200;
  private static final int MESSAGE_CHARACTERS = 2_000;

  /** A message ends with its remedy. */
  private static final int KEPT_END = 500;

  private static final Pattern LONG_WORD = Pattern.compile("\\S{%d,}+".formatted(VALUE_CHARACTERS));

  private Excerpt() {}

  /** The start of a value. */
  public static String of(Object value) {
    String text = value.toString();
    return text.length() <= VALUE_CHARACTERS ? text : start(text, VALUE_CHARACTERS) + "...";
  }

  /** A message, without the middle of any overlong word in it, or of itself. */
  public static String ofMessage(String message) {
    String shortened =
        LONG_WORD
            .matcher(message)
            .replaceAll(
                word ->
                    Matcher.quoteReplacement(
                        ends(word.group(), VALUE_CHARACTERS, VALUE_CHARACTERS / 4)));
    return ends(shortened, MESSAGE_CHARACTERS, KEPT_END);
  }

  private static String ends(String text, int kept, int keptAtEnd) {
    if (text.length() <= kept) {
      return text;
    }
    return start(text, kept - keptAtEnd)
        + "..."
        + text.substring(boundary(text, text.length() - keptAtEnd));
  }

  private static String start(String text, int length) {
    return text.substring(0, boundary(text, length));
  }

  private static int boundary(String text, int index) {
    return Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
  }
}
