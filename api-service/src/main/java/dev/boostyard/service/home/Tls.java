package dev.boostyard.service.home;

import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;

/** Turns the settings for TLS into Spring's, for both ports at once, and refuses unsafe ones. */
public final class Tls implements EnvironmentPostProcessor {
  /** The settings cannot be used. */
  public static final class InvalidException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    InvalidException(String message) {
      super(message);
    }
  }

  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment environment, SpringApplication application) {
    String certificate = environment.getProperty("boostyard.tls-certificate", "");
    String key = environment.getProperty("boostyard.tls-key", "");
    if (certificate.isEmpty() && key.isEmpty()) {
      requireLoopbackOrProxy(environment);
      return;
    }
    String keystore = "spring.ssl.bundle.pem.boostyard.keystore.";
    Map<String, Object> spring =
        Map.of(
            keystore + "certificate",
            readable("BOOSTYARD_TLS_CERTIFICATE", certificate),
            keystore + "private-key",
            readable("BOOSTYARD_TLS_KEY", key),
            keystore + "verify-keys",
            true,
            "server.ssl.bundle",
            "boostyard",
            "spring.grpc.server.ssl.bundle",
            "boostyard");
    environment.getPropertySources().addLast(new MapPropertySource("tls", spring));
  }

  private static void requireLoopbackOrProxy(Environment environment) {
    Binder settings = Binder.get(environment);
    InetAddress bind =
        settings.bind("boostyard.bind", InetAddress.class).orElse(InetAddress.getLoopbackAddress());
    if (!bind.isLoopbackAddress()
        && !settings.bind("boostyard.behind-tls-proxy", Boolean.class).orElse(false)) {
      throw new InvalidException(
          ("On %s without TLS, tokens and data would cross the network as plain text. Give"
                  + " --tls-certificate and --tls-key, or, if a proxy ends TLS, --behind-tls-proxy"
                  + " (BOOSTYARD_BEHIND_TLS_PROXY=true).")
              .formatted(bind.getHostAddress()));
    }
  }

  public static boolean isOn(Environment environment) {
    return environment.containsProperty("server.ssl.bundle");
  }

  private static String readable(String setting, String file) {
    // The value is not repeated, in case it is the key itself and not its path.
    if (!Files.isRegularFile(Path.of(file)) || !Files.isReadable(Path.of(file))) {
      throw new InvalidException(setting + " does not name a file that can be read.");
    }
    return "file:" + Path.of(file).toAbsolutePath();
  }
}
