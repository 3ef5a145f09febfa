package dev.boostyard.sdk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Where the service is and how to sign in: {@code BOOSTYARD_URL} and {@code BOOSTYARD_TOKEN}, or
 * else what a local service has written to {@code BOOSTYARD_HOME}. The home is read on each call.
 */
public final class Settings {
  static final String URL = "BOOSTYARD_URL";
  static final String HOME = "BOOSTYARD_HOME";
  static final String TOKEN = "BOOSTYARD_TOKEN";
  static final String CA_CERTIFICATE = "BOOSTYARD_CA_CERTIFICATE";
  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

  private final Map<String, String> environment;

  private Settings(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
  }

  public static Settings fromEnvironment() {
    return of(System.getenv());
  }

  /** Reads the variables from a map instead of the process's environment. */
  public static Settings of(Map<String, String> environment) {
    return new Settings(environment);
  }

  /** Where a local service or site keeps its state. */
  public Path home() {
    return variable(HOME).map(Path::of).orElseGet(() -> defaultHome().toKeep());
  }

  /** Whether a service is named, rather than looked for in the home. */
  public boolean namesService() {
    return variable(URL).isPresent();
  }

  /** Empty if no service is named and none runs in the home. */
  public Optional<URI> url() {
    return variable(URL).or(() -> homeFile("url")).map(Settings::parseUrl);
  }

  /** The home's token belongs to this machine's service, so it is offered to no other. */
  public Optional<String> token() {
    boolean isLocal =
        !namesService()
            || url().filter(url -> LOOPBACK.contains(url.getHost())).isPresent()
            || url().equals(homeFile("url").map(Settings::parseUrl));
    Optional<String> token =
        variable(TOKEN).or(() -> isLocal ? homeFile("token") : Optional.empty());
    // HTTP and gRPC libraries would quote such a token in their errors.
    if (token.filter(text -> !text.matches("\\p{Graph}+")).isPresent()) {
      throw new BoostyardException("the token has a space or a character that no token has", null);
    }
    return token;
  }

  /** {@code BOOSTYARD_CA_CERTIFICATE}: a PEM file to trust in place of the JDK's authorities. */
  public Optional<Path> caCertificate() {
    return variable(CA_CERTIFICATE).map(Path::of);
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).map(String::strip).filter(s -> !s.isEmpty());
  }

  private DefaultHome defaultHome() {
    return DefaultHome.of(variable("HOME"));
  }

  private Optional<String> homeFile(String name) {
    Path home = variable(HOME).map(Path::of).orElseGet(() -> defaultHome().toCall());
    try {
      return Optional.of(Files.readString(home.resolve(name)).strip()).filter(s -> !s.isEmpty());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static URI parseUrl(String text) {
    if (text.contains("@")) {
      throw new BoostyardException(
          "the service's URL has a user or password in it; set " + TOKEN + " instead", null);
    }
    IllegalArgumentException malformed = null;
    try {
      URI url = URI.create(text.replaceFirst("/+$", ""));
      if (url.getHost() != null && String.valueOf(url.getScheme()).matches("https?")) {
        return url;
      }
    } catch (IllegalArgumentException e) {
      malformed = e;
    }
    throw new BoostyardException(
        "the service's URL is '" + text + "'; write it like http://host:8470", malformed);
  }
}
