package dev.boostyard.collective;

import java.net.InetAddress;

/** Where rank 0 hosts the tracker, as the other ranks know it. */
public record TrackerAddress(String host, int port) {
  public TrackerAddress {
    if (port < 0 || port > 65535) {
      throw new IllegalArgumentException("the tracker's port is " + port + "; choose 0 to 65535");
    }
  }

  /**
   * Whether the whole gang is on one machine. Names are not looked up: many machines resolve their
   * own name to loopback, though others reach them by it.
   */
  public boolean isLoopback() {
    return isLoopback(host);
  }

  static boolean isLoopback(String host) {
    try {
      return host.equals("localhost") || InetAddress.ofLiteral(host).isLoopbackAddress();
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
