package dev.boostyard.api;

import java.util.regex.Pattern;

/**
 * Makes text from a job safe to print on a terminal: of all control sequences, only colours pass.
 */
public final class TerminalText {
  /** A colour, or bold, dim, italic, underlined, reversed or struck; not hidden or blinking. */
  private static final String LOOK =
      "(?:0?[0-479]?|2[2-479]|[34][0-79]|9[0-7]|10[0-7]|[34]8;5;\\d{1,3}|[34]8;2(?:;\\d{1,3}){3})";

  private static final Pattern COLOUR =
      Pattern.compile("\\e\\[" + LOOK + "(?:;" + LOOK + "){0,7}m");

  /** A control sequence, a command such as a title or link, or else one control character. */
  private static final Pattern CONTROL =
      Pattern.compile(
          "\\e\\[[0-?]*+[ -/]*+[@-~]|\\e\\]\\P{Cc}*+(?:\\a|\\e\\\\)|\\e\\([0-~]|[\\p{Cc}&&[^\\n"
              + "\\t]]");

  private TerminalText() {}

  /** Drops other sequences, and replaces control characters but for tabs and newlines. */
  public static String safe(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            control -> {
              if (control.group().length() == 1) {
                return "\uFFFD";
              }
              return COLOUR.matcher(control.group()).matches() ? "$0" : "";
            });
  }
}
