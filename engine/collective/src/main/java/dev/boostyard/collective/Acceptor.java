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
 * A listening port that passes on only the callers who prove the secret. Each caller is
 * authenticated on a thread of its own, so one that stays silent delays nobody.
 */
final class Acceptor implements Closeable {
  /** Beyond this many unproven callers, the oldest is dropped. */
  private static final int MOST_UNPROVEN = 1024;

  /** Takes over a proven connection; if it throws, the connection is closed. */
  interface Handler {
    void handle(Connection connection) throws IOException;
  }

  private final ServerSocketChannel server;
  private final Handshake handshake;
  private final Handler handler;
  private final Thread acceptingThread;
  private final SequencedMap<SocketChannel, Thread> unproven = new LinkedHashMap<>();

  Acceptor(ListenAddress address, Handshake handshake, Handler handler) throws IOException {
    this.handshake = handshake;
    this.handler = handler;
    server = listen(address);
    acceptingThread = Thread.ofPlatform().daemon().name("gang-acceptor").start(this::acceptCallers);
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
        // Either the acceptor was closed, or one caller hung up early.
      }
    }
  }

  private synchronized void admit(SocketChannel channel) {
    if (unproven.size() == MOST_UNPROVEN) {
      Cleanup.close(unproven.pollFirstEntry().getKey());
    }
    unproven.put(
        channel,
        Thread.ofPlatform().daemon().name("gang-handshake").start(() -> authenticate(channel)));
  }

  private void authenticate(SocketChannel channel) {
    try {
      Connection connection = handshake.answer(channel);
      if (forget(channel)) {
        handler.handle(connection);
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
    Cleanup.join(List.of(acceptingThread));
    List<Thread> handshakes;
    synchronized (this) {
      handshakes = new ArrayList<>(unproven.values());
      unproven.keySet().forEach(Cleanup::close);
      unproven.clear();
    }
    Cleanup.join(handshakes);
  }
}
