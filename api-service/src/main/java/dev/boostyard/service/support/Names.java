package dev.boostyard.service.support;

import dev.boostyard.service.errors.ApiException;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** The rules for what users name and type. */
public final class Names {
  public static final String RULE =
      "use up to 63 letters, digits, '.', '_' and '-', starting with a letter or digit";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,62}");
  private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  private Names() {}

  public static boolean isValid(String name) {
    return NAME.matcher(name).matches();
  }

  /** Returns a valid name, and refuses any other as the value of this field. */
  public static String require(String field, String name) {
    if (!isValid(name)) {
      throw ApiException.invalid("%s is '%s'; %s", field, name, RULE);
    }
    return name;
  }

  /** Text that is not an id names nothing, like an id that was never given out. */
  public static Optional<UUID> id(String text) {
    return ID.matcher(text).matches() ? Optional.of(UUID.fromString(text)) : Optional.empty();
  }
}
