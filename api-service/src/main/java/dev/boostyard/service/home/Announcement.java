package dev.boostyard.service.home;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Keeps the service's URL in the home for as long as it runs. */
@Component
public class Announcement {
  private static final Logger LOG = LoggerFactory.getLogger(Announcement.class);

  private final Home home;
  private final Settings settings;
  private final Environment environment;

  Announcement(Home home, Settings settings, Environment environment) {
    this.home = home;
    this.settings = settings;
    this.environment = environment;
  }

  public URI url() {
    InetAddress host =
        settings.bind().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : settings.bind();
    return URI.create(
        (Tls.isOn(environment) ? "https://" : "http://")
            + (settings.hostName().isEmpty()
                ? InetAddresses.toUriString(host)
                : settings.hostName())
            + ":"
            + environment.getRequiredProperty("local.server.port"));
  }

  @EventListener(ApplicationReadyEvent.class)
  void announce() throws IOException {
    home.write(home.urlFile(), url().toString());
    LOG.info("Serving at {}; the token is in {}", url(), home.tokenFile());
    if (!Tls.isOn(environment) && !settings.bind().isLoopbackAddress()) {
      LOG.info("Both ports speak plain text; let only the proxy and trusted hosts reach them");
    }
  }

  @EventListener(ContextClosedEvent.class)
  void withdraw() throws IOException {
    // Another replica that shares the home may have announced itself since.
    if (Files.exists(home.urlFile())
        && Files.readString(home.urlFile()).strip().equals(url().toString())) {
      Files.deleteIfExists(home.urlFile());
    }
  }
}
