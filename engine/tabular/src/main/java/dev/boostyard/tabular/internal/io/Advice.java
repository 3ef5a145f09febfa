package dev.boostyard.tabular.internal.io;

import dev.boostyard.tabular.Note;
import java.util.Arrays;
import java.util.List;

/**
 * Endings of messages that name a read option. These messages are stored in an index, or sent
 * between nodes, as text alone, so the ending is what identifies the option.
 */
public enum Advice {
  ENCODING(
      "set encoding to the file's own, such as windows-1252 or utf-16",
      "encoding",
      "windows-1252",
      "utf-16"),
  HEADER("set header to true", "header", "true"),
  HEADER_OR_NOT("set header to true or false", "header", "true", "false"),
  HEADER_AND_TITLES(
      "set header to true or false, and skip_rows to the number of lines above the table",
      "skip_rows"),
  DELIMITER("set delimiter", "delimiter", "comma", "semicolon", "tab", "pipe");

  private final String words;
  private final String option;

  @SuppressWarnings("ImmutableEnumChecker") // List.of cannot be changed.
  private final List<String> choices;

  Advice(String words, String option, String... choices) {
    this.words = words;
    this.option = option;
    this.choices = List.of(choices);
  }

  /** A message, with the option that its ending names, if any. */
  public static Note noteOf(String message) {
    return Arrays.stream(values())
        .filter(advice -> message.endsWith(advice.words))
        .map(advice -> new Note(message, null, advice.option, advice.choices))
        .findFirst()
        .orElseGet(() -> Note.of(message));
  }

  @Override
  public String toString() {
    return words;
  }
}
