package dev.boostyard.service.home;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where the database is. The password is kept out of the URL, which libraries log. */
public record DatabaseAddress(String jdbcUrl, @Nullable String user, @Nullable String password) {
  private static final Pattern POSTGRES =
      Pattern.compile(
          "(?:jdbc:)?postgres(?:ql)?://(?:(?<user>[^:@/]*)(?::(?<password>[^/]*))?@)?(?<place>[^?@]+/[^?]*)(?:\\?(?<query>.*))?");

  /**
   * BOOSTYARD_DB_URL is not an address. The message does not repeat it, as it may hold a password.
   */
  public static final class InvalidException extends RuntimeException {
    private static final long serialVersionUID = 1;

    InvalidException() {
      this("is not the URL of a PostgreSQL database");
    }

    InvalidException(String fault) {
      super("BOOSTYARD_DB_URL " + fault + ".");
    }
  }

  /** Reads a JDBC or libpq URL. An empty one means H2 in the home. */
  public static DatabaseAddress of(String url, Home home) {
    if (url.isBlank()) {
      // Without WRITE_DELAY=0, H2 loses committed rows when the process is killed.
      return new DatabaseAddress(
          "jdbc:h2:file:"
              + home.database().resolve("boostyard")
              + ";WRITE_DELAY=0;LOCK_TIMEOUT=30000;DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0",
          "boostyard",
          "");
    }
    Matcher parts = POSTGRES.matcher(url.strip());
    if (!parts.matches()) {
      throw new InvalidException();
    }
    String password = decodeUserInfo(parts.group("password"));
    List<String> options = new ArrayList<>();
    for (String option : requireNonNullElse(parts.group("query"), "").split("&", -1)) {
      if (option.startsWith("password=")) {
        password = decode(option.substring("password=".length()));
      } else if (!option.isEmpty()) {
        options.addAll(DriverOptions.translate(option));
      }
    }
    return new DatabaseAddress(
        "jdbc:postgresql://"
            + parts.group("place")
            + (options.isEmpty() ? "" : "?" + String.join("&", options)),
        decodeUserInfo(parts.group("user")),
        password);
  }

  boolean isPostgres() {
    return jdbcUrl.startsWith("jdbc:postgresql:");
  }

  private static @Nullable String decodeUserInfo(@Nullable String text) {
    return text == null ? null : decode(text.replace("+", "%2B"));
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException _) {
      throw new InvalidException();
    }
  }

  @Override
  public String toString() {
    return jdbcUrl;
  }
}
