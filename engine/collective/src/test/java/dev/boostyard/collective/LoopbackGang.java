package dev.boostyard.collective;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.boostyard.engine.CollectiveException;
import dev.boostyard.testing.Gang;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Builds the ranks of one gang, on a port that the system chooses. */
final class LoopbackGang {
  static final String HOST = "127.0.0.1";

  /** Callers come to this from {@link #HOST}, so they encrypt as they would between machines. */
  static final String OTHER_HOST = "127.0.0.2";

  static final String SECRET = "open sesame";

  interface Body<T> {
    T run(SocketCollective collective) throws Exception;
  }

  private final int size;
  private final String host;
  private final CompletableFuture<Integer> port = new CompletableFuture<>();

  LoopbackGang(int size) {
    this(size, HOST);
  }

  LoopbackGang(int size, String host) {
    this.size = size;
    this.host = host;
  }

  static <T> List<T> run(int size, Body<T> body) {
    return run(size, HOST, body);
  }

  static <T> List<T> run(int size, String host, Body<T> body) {
    var gang = new LoopbackGang(size, host);
    return Gang.run(
        size,
        rank -> {
          try (SocketCollective collective = gang.rank(rank).join()) {
            return body.run(collective);
          }
        });
  }

  /** The message of the {@link CollectiveException} that the action must throw. */
  static String failureOf(Runnable action) {
    return catchThrowableOfType(CollectiveException.class, action::run).getMessage();
  }

  int port() {
    return port.join();
  }

  SocketCollective.Builder rank(int rank) {
    return SocketCollective.builder(rank, size, new TrackerAddress(host, rank == 0 ? 0 : port()))
        .listenOn(new ListenAddress(host.equals(HOST) ? "" : host, host, 0, 0))
        .secret(SECRET)
        .onTrackerListening(port::complete);
  }
}
