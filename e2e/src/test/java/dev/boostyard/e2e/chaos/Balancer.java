package dev.boostyard.e2e.chaos;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes TCP connections to the replicas in turn. It has no health check but their refusal. */
final class Balancer {
  private final int port;
  private final List<String> replicas;
  private final AtomicInteger turn = new AtomicInteger();

  private Balancer(int port, List<String> replicas) {
    this.port = port;
    this.replicas = replicas;
  }

  /** Serves for the life of this process. */
  static void start(String address, int port, List<String> replicas) throws IOException {
    var server = new ServerSocket(port, 128, InetAddress.ofLiteral(address));
    Thread.ofPlatform().daemon().start(() -> new Balancer(port, replicas).serve(server));
  }

  private void serve(ServerSocket server) {
    try {
      while (true) {
        Socket client = server.accept();
        Thread.ofPlatform().daemon().start(() -> relay(client));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void relay(Socket client) {
    try (client;
        Socket replica = nextReplica()) {
      Thread.ofPlatform().daemon().start(() -> copy(client, replica));
      copy(replica, client);
    } catch (IOException _) {
      // No replica is up, and the client sees its connection close.
    }
  }

  private Socket nextReplica() throws IOException {
    int first = turn.getAndIncrement();
    for (int tried = 1; ; tried++) {
      try {
        return new Socket(
            InetAddress.ofLiteral(replicas.get((first + tried) % replicas.size())), port);
      } catch (ConnectException e) {
        if (tried == replicas.size()) {
          throw e;
        }
      }
    }
  }

  private static void copy(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException _) {
      // One end is gone, and closing tells the other.
    }
  }
}
