package dev.boostyard.api;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Text that stands for a model: its id, or a name with a version or an alias, as in {@code
 * churn@3}, {@code churn@champion} and {@code churn@latest}.
 */
public sealed interface ModelReference {
  /** Stands for the highest version, and so cannot be an alias. */
  String LATEST = "latest";

  /** One stored model. */
  record Id(UUID id) implements ModelReference {
    private static final Pattern FORM =
        Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    @Override
    public String toString() {
      return id.toString();
    }
  }

  /** A version of a registered name. */
  sealed interface Named extends ModelReference {
    String name();
  }

  /** A version by its number, which always means the same model. */
  record Version(String name, int version) implements Named {
    private static final Pattern FORM =
        Pattern.compile("([A-Za-z0-9][\\w.-]{0,62})@([1-9]\\d{0,8})");

    @Override
    public String toString() {
      return name + "@" + version;
    }
  }

  /** The version that an alias points to at the time. */
  record Alias(String name, String alias) implements Named {
    private static final Pattern FORM =
        Pattern.compile("([A-Za-z0-9][\\w.-]{0,62})@([A-Za-z][\\w.-]{0,62})");

    @Override
    public String toString() {
      return name + "@" + alias;
    }
  }

  /** The highest version at the time. */
  record Latest(String name) implements Named {
    @Override
    public String toString() {
      return name + "@" + LATEST;
    }
  }

  /** Empty if the text has none of these forms. */
  static Optional<ModelReference> parse(String text) {
    if (text.indexOf('@') < 0) {
      return Id.FORM.matcher(text).matches()
          ? Optional.of(new Id(UUID.fromString(text)))
          : Optional.empty();
    }
    Matcher alias = Alias.FORM.matcher(text);
    if (alias.matches()) {
      return Optional.of(
          alias.group(2).equals(LATEST)
              ? new Latest(alias.group(1))
              : new Alias(alias.group(1), alias.group(2)));
    }
    Matcher version = Version.FORM.matcher(text);
    return version.matches()
        ? Optional.of(new Version(version.group(1), Integer.parseInt(version.group(2))))
        : Optional.empty();
  }
}
