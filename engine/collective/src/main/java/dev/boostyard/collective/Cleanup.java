package dev.boostyard.collective;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;

/** Releases sockets and threads. Nothing here throws, so one failure cannot leak the rest. */
final class Cleanup {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private Cleanup() {}

  static void close(Closeable resource) {
    try {
      resource.close();
    } catch (IOException _) {
      // The descriptor is released all the same.
    }
  }

  /** Waits briefly for threads that have been told to end, even if this one is interrupted. */
  static void join(Collection<Thread> threads) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    boolean interrupted = Thread.interrupted();
    for (Thread thread : threads) {
      try {
        thread.join(Duration.ofNanos(deadline - System.nanoTime()));
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
