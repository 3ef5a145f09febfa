package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.InvalidInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message about how data was read, with what a program needs in order to act on it.
 *
 * @param column the one that it is about
 * @param option the read option that the text names as the fix
 * @param choices values for that option. One for {@code missing} or {@code types} joins its list.
 */
public record Note(
    String text, @Nullable String column, @Nullable String option, List<String> choices) {
  public static Note of(String text) {
    return new Note(text, null, null, List.of());
  }

  public Note about(String name) {
    return new Note(text, name, option, choices);
  }

  public Note settledBy(String name, String... values) {
    return new Note(text, column, name, List.of(values));
  }

  /** The same fix, told in other words. */
  public Note withText(String replacement) {
    return new Note(replacement, column, option, choices);
  }

  /** Refuses the data with this message. */
  public InvalidInputException error() {
    return option == null ? DATA.error(text) : DATA.errorIn(option, text, choices);
  }
}
