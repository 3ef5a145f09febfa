package dev.boostyard.service.home;

import dev.boostyard.service.home.DatabaseAddress.InvalidException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;

/**
 * Puts a URL's options in the JDBC driver's terms, since it ignores those that it does not know.
 */
final class DriverOptions {
  private static final Map<String, String> NAMES =
      Map.of(
          "application_name", "ApplicationName",
          "channel_binding", "channelBinding",
          "connect_timeout", "connectTimeout",
          "gssencmode", "gssEncMode",
          "keepalives", "tcpKeepAlive",
          "krbsrvname", "kerberosServerName",
          "load_balance_hosts", "loadBalanceHosts",
          "require_auth", "requireAuth",
          "sslnegotiation", "sslNegotiation",
          "target_session_attrs", "targetServerType");

  /** Where the values differ too. The service writes, so it has no use for a standby. */
  private static final Map<String, Map<String, String>> VALUES =
      Map.of(
          "keepalives", Map.of("0", "false", "1", "true"),
          "load_balance_hosts", Map.of("disable", "false", "random", "true"),
          "target_session_attrs",
              Map.of("any", "any", "primary", "primary", "read-write", "primary"));

  /** The driver reads these, but lists them under other names. */
  private static final Set<String> ADDRESS_PARTS = Set.of("host", "port", "dbname");

  private DriverOptions() {}

  /** Takes and gives {@code name=value}. No error repeats a value, which may be secret. */
  static List<String> translate(String option) {
    if (option.equals("sslrootcert=system")) {
      return List.of("sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory", "sslmode=verify-full");
    }
    String[] parts = option.split("=", 2);
    String name = parts[0];
    if (ADDRESS_PARTS.contains(name) || isKnownToDriver(name)) {
      return List.of(option);
    }
    if (parts.length == 1) {
      throw new InvalidException("has an option without a value; in a password, write & as %26");
    }
    if (name.equals("client_encoding")) {
      if (!parts[1].matches("(?i)utf-?8")) {
        throw unusableValue(name, Set.of("UTF8"));
      }
      return List.of(); // The driver always asks for it.
    }
    if (!NAMES.containsKey(name)) {
      throw new InvalidException(
          "has the option %s, which PostgreSQL's JDBC driver would ignore; remove it"
              .formatted(name));
    }
    return List.of(NAMES.get(name) + "=" + valueFor(name, parts[1]));
  }

  private static String valueFor(String name, String given) {
    Map<String, String> choices = VALUES.getOrDefault(name, Map.of(given, given));
    String value = choices.get(given);
    if (value == null) {
      throw unusableValue(name, choices.keySet());
    }
    return value;
  }

  private static InvalidException unusableValue(String name, Set<String> choices) {
    return new InvalidException(
        "has a value that the service cannot use for %s; choose %s"
            .formatted(name, String.join(", ", new TreeSet<>(choices))));
  }

  private static boolean isKnownToDriver(String name) {
    String url = "jdbc:postgresql://localhost/any"; // Only parsed.
    try {
      return Arrays.stream(DriverManager.getDriver(url).getPropertyInfo(url, new Properties()))
          .anyMatch(property -> property.name.equals(name));
    } catch (SQLException e) {
      throw new IllegalStateException("PostgreSQL's driver is missing", e);
    }
  }
}
