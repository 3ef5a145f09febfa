package dev.boostyard.service.home;

import java.net.InetAddress;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The operator's settings. Each is also a variable, such as BOOSTYARD_DB_URL. */
@ConfigurationProperties("boostyard")
public record Settings(String home, InetAddress bind, String dbUrl) {
  @Override
  public String toString() {
    return "Settings[home=" + home + ", bind=" + bind + "]";
  }
}
