package dev.boostyard.collective;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A socket whose other end has proved the gang's secret. It is used through one of its two views.
 *
 * @param peer the rank at the other end
 * @param ciphers null if both ends found that the connection stays on their machine
 */
record Connection(SocketChannel channel, int peer, @Nullable Ciphers ciphers) implements Closeable {
  private static final int DATA_BATCH = 8;

  record Ciphers(RecordCipher sending, RecordCipher receiving) {}

  /** The view that never blocks. */
  ByteChannel forData() throws IOException {
    channel.configureBlocking(false);
    return protect(channel, DATA_BATCH);
  }

  /** The view that blocks, and whose reads obey the socket's timeout. */
  ByteChannel forControl() throws IOException {
    return protect(new Timed(channel, Channels.newChannel(channel.socket().getInputStream())), 1);
  }

  private ByteChannel protect(ByteChannel wire, int batch) {
    return ciphers == null
        ? wire
        : new EncryptedChannel(wire, ciphers.sending(), ciphers.receiving(), batch);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** A channel's own reads ignore the timeout, which only its socket's stream obeys. */
  private record Timed(SocketChannel channel, ReadableByteChannel stream) implements ByteChannel {
    @Override
    public int read(ByteBuffer target) throws IOException {
      return stream.read(target);
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
      return channel.write(source);
    }

    @Override
    public boolean isOpen() {
      return channel.isOpen();
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
