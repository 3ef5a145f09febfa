package dev.boostyard.collective;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Where a rank listens while its gang forms. Rank 0 takes two ports, and every other rank one.
 *
 * @param host how the other ranks reach it; if empty, at the address that the tracker sees
 * @param bind the one local address to listen on, or {@code 0.0.0.0} for all
 * @param firstPort with {@code lastPort}, the ports to choose from; 0 and 0 let the system choose
 */
public record ListenAddress(String host, String bind, int firstPort, int lastPort) {
  public ListenAddress {
    if (firstPort < 0 || lastPort < firstPort || lastPort > 65535) {
      throw new IllegalArgumentException(firstPort + "-" + lastPort + " is not a range of ports");
    }
  }

  /** A gang on one machine listens on loopback only, any other on all interfaces. */
  static ListenAddress inGangOf(TrackerAddress tracker) {
    return new ListenAddress("", tracker.isLoopback() ? tracker.host() : "0.0.0.0", 0, 0);
  }

  ListenAddress withPort(int port) {
    return new ListenAddress(host, bind, port, port);
  }

  /** Starts anywhere in the range, so that the ranks of one machine seldom try the same port. */
  public List<Integer> portsToTry() {
    int count = lastPort - firstPort + 1;
    int start = ThreadLocalRandom.current().nextInt(count);
    return IntStream.range(0, count).mapToObj(i -> firstPort + (start + i) % count).toList();
  }

  TrackerAddress seenFromItself(int port) {
    boolean isEverywhere = new InetSocketAddress(bind, port).getAddress().isAnyLocalAddress();
    return new TrackerAddress(isEverywhere ? "localhost" : bind, port);
  }

  @Override
  public String toString() {
    return bind + (firstPort == lastPort ? " port " : " ports " + firstPort + "-") + lastPort;
  }
}
