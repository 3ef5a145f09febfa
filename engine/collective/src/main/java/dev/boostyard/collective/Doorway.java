package dev.boostyard.collective;

import java.io.Closeable;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;

/**
 * A listening port that passes on only the callers who prove the secret. Each caller is questioned
 * on a thread of its own, so a silent stranger delays nobody.
 */
final class Doorway implements Closeable {
  /** Beyond this many unproven callers, the oldest is dropped. */
  private static final int MOST_UNPROVEN = 1024;

  /** Takes over a proven connection; if it throws, the connection is closed. */
  interface Host {
    void welcome(Connection connection) throws IOException;
  }

  private final ServerSocketChannel server;
  private final Handshake handshake;
  private final Host host;
  private final Thread acceptor;
  private final SequencedMap<SocketChannel, Thread> unproven = new LinkedHashMap<>();

  Doorway(ListenAddress address, Handshake handshake, Host host) throws IOException {
    this.handshake = handshake;
    this.host = host;
    server = listen(address);
    acceptor = Thread.ofPlatform().daemon().name("gang-doorway").start(this::acceptCallers);
  }

  private static ServerSocketChannel listen(ListenAddress address) throws IOException {
    InetAddress bind = InetAddress.getByName(address.bind());
    IOException refusal = null;
    for (int port : address.portsToTry()) {
      var server = ServerSocketChannel.open();
      try {
        return server.bind(new InetSocketAddress(bind, port), MOST_UNPROVEN);
      } catch (IOException e) {
        server.close();
        refusal = e;
      }
    }
    throw new BindException(
        "cannot listen on " + address + ": " + Objects.requireNonNull(refusal).getMessage());
  }

  int port() {
    return server.socket().getLocalPort();
  }

  private void acceptCallers() {
    while (server.isOpen()) {
      try {
        admit(server.accept());
      } catch (IOException _) {
        // Either the doorway was closed, or one caller hung up early.
      }
    }
  }

  private synchronized void admit(SocketChannel channel) {
    if (unproven.size() == MOST_UNPROVEN) {
      Cleanup.close(unproven.pollFirstEntry().getKey());
    }
    unproven.put(
        channel,
        Thread.ofPlatform().daemon().name("gang-handshake").start(() -> question(channel)));
  }

  private void question(SocketChannel channel) {
    try {
      Connection connection = handshake.answer(channel);
      if (forget(channel)) {
        host.welcome(connection);
      }
    } catch (IOException _) {
      forget(channel);
      Cleanup.close(channel);
    }
  }

  private synchronized boolean forget(SocketChannel channel) {
    return unproven.remove(channel) != null;
  }

  @Override
  public void close() {
    Cleanup.close(server);
    Cleanup.join(List.of(acceptor));
    List<Thread> questioners;
    synchronized (this) {
      questioners = new ArrayList<>(unproven.values());
      unproven.keySet().forEach(Cleanup::close);
      unproven.clear();
    }
    Cleanup.join(questioners);
  }
}
