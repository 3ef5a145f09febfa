package dev.boostyard.agent;

import dev.boostyard.collective.ListenAddress;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** A free port for a tracker that users' code will start. No other node of this agent gets it. */
record TrackerPort(int number) implements AutoCloseable {
  /** Below those that systems give to outgoing connections, which could take it meanwhile. */
  private static final int FIRST = 20_000;

  private static final int LAST = 29_999;
  private static final Set<Integer> TAKEN = ConcurrentHashMap.newKeySet();

  static TrackerPort take(ListenAddress listening) throws IOException {
    int first = listening.firstPort() == 0 ? FIRST : listening.firstPort();
    int count = (listening.firstPort() == 0 ? LAST : listening.lastPort()) - first + 1;
    int start = ThreadLocalRandom.current().nextInt(count);
    for (int i = 0; i < count; i++) {
      int port = first + (start + i) % count;
      if (TAKEN.add(port)) {
        if (isFree(port)) {
          return new TrackerPort(port);
        }
        TAKEN.remove(port);
      }
    }
    throw new BindException("no port from %d to %d is free".formatted(first, first + count - 1));
  }

  /** On all addresses, as that is how trackers are usually bound. It never listens. */
  private static boolean isFree(int port) {
    try (var probe = new Socket()) {
      probe.bind(new InetSocketAddress(port));
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  @Override
  public void close() {
    TAKEN.remove(number);
  }
}
