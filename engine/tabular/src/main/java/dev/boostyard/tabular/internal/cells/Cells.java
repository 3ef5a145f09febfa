package dev.boostyard.tabular.internal.cells;

import java.math.BigDecimal;
import java.text.Normalizer;

/** Small operations on the text of cells. */
public final class Cells {
  private static final int QUOTED_LENGTH = 60;

  private Cells() {}

  /** Adding zero turns −0 into 0. */
  public static float narrow(double value) {
    return (float) value + 0.0f;
  }

  /** A number's shortest text, without an exponent unless it is very large or small. */
  public static String spell(double value) {
    if (Double.isInfinite(value)) {
      return value > 0 ? "inf" : "-inf";
    }
    BigDecimal exact = BigDecimal.valueOf(value).stripTrailingZeros();
    return Math.abs(exact.scale()) > 20 ? Double.toString(value) : exact.toPlainString();
  }

  /** Trims, and composes accents, so that text that looks the same is the same. */
  public static String clean(String text) {
    char[] characters = text.toCharArray();
    int from = trimStart(characters, 0, characters.length);
    return Normalizer.normalize(
        text.substring(from, trimEnd(characters, from, characters.length)), Normalizer.Form.NFC);
  }

  public static int trimStart(char[] text, int from, int to) {
    while (from < to && isPadding(text[from])) {
      from++;
    }
    return from;
  }

  public static int trimEnd(char[] text, int from, int to) {
    while (to > from && isPadding(text[to - 1])) {
      to--;
    }
    return to;
  }

  private static boolean isPadding(char c) {
    return c <= ' ' || (c >= '\u00a0' && (Character.isSpaceChar(c) || c == '\ufeff'));
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  /** Compares in any letter case. */
  public static boolean isWord(char[] text, int from, int to, char[] word) {
    if (to - from != word.length) {
      return false;
    }
    for (int i = 0; i < word.length; i++) {
      if (Character.toLowerCase(text[from + i]) != Character.toLowerCase(word[i])) {
        return false;
      }
    }
    return true;
  }

  static boolean isAnyWord(char[][] words, char[] text, int from, int to) {
    for (char[] word : words) {
      if (isWord(text, from, to, word)) {
        return true;
      }
    }
    return false;
  }

  /** Text as a message shows it: short, and harmless to a terminal. */
  public static String quote(String text) {
    return "'" + shorten(text, QUOTED_LENGTH).replaceAll("\\p{Cc}", "\ufffd") + "'";
  }

  public static String shorten(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    boolean splitsPair = Character.isHighSurrogate(text.charAt(length - 1));
    return text.substring(0, splitsPair ? length - 1 : length) + "…";
  }
}
