package dev.boostyard.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** A link to a local server, which records all that crosses it and can be cut or corrupted. */
public final class TcpTap implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket();
  private final InetSocketAddress server;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<ByteArrayOutputStream> streams = new CopyOnWriteArrayList<>();
  private final AtomicLong untilCut = new AtomicLong(Long.MAX_VALUE);
  private volatile long flipAt = -1;
  private volatile Duration outage = Duration.ZERO;
  private volatile long mendedAt = System.nanoTime();

  public TcpTap(InetSocketAddress address, InetSocketAddress server) throws IOException {
    this.server = server;
    listener.bind(address);
    Thread.ofVirtual().start(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Each direction of each connection so far. */
  public List<byte[]> recording() {
    return streams.stream().map(ByteArrayOutputStream::toByteArray).toList();
  }

  /** Once this many bytes have crossed, breaks every connection, and new ones too for a while. */
  public void cutAfter(long bytes, Duration outage) {
    this.outage = outage;
    untilCut.set(bytes);
  }

  /** Flips the lowest bit of the byte at this offset in what each client sends. */
  public void flipBitAt(long offset) {
    flipAt = offset;
  }

  private void cut(Duration outage) throws IOException {
    mendedAt = System.nanoTime() + outage.toNanos();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket client = listener.accept();
        Thread.ofVirtual().start(() -> connect(client));
      } catch (IOException _) {
        // The tap is closing.
      }
    }
  }

  private void connect(Socket client) {
    try (client;
        var upstream = new Socket(server.getAddress(), server.getPort())) {
      sockets.addAll(List.of(client, upstream));
      if (System.nanoTime() - mendedAt >= 0) {
        Thread.ofVirtual().start(() -> copy(upstream, client, false));
        copy(client, upstream, true);
      }
    } catch (IOException _) {
      // The client sees its connection close.
    }
  }

  private void copy(Socket from, Socket to, boolean isFromClient) {
    var stream = new ByteArrayOutputStream();
    streams.add(stream);
    try (to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
        long at = flipAt - stream.size();
        if (isFromClient && at >= 0 && at < count) {
          buffer[(int) at] ^= 1;
        }
        stream.write(buffer, 0, count);
        long left = untilCut.getAndAdd(-count);
        if (left > 0 && left <= count) {
          cut(outage);
        }
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException _) {
      // One end has gone, and now the other learns of it.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut(Duration.ZERO);
  }
}
