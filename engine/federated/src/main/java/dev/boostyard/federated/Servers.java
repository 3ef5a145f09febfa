package dev.boostyard.federated;

import io.grpc.Server;
import java.util.concurrent.TimeUnit;

/** Ends servers. */
final class Servers {
  private Servers() {}

  /** Lets the last replies go out first. */
  static void stop(Server server) {
    try {
      boolean _ = server.shutdown().awaitTermination(1, TimeUnit.SECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      server.shutdownNow();
    }
  }
}
