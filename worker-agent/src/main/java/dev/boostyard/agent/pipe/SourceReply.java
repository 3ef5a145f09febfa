package dev.boostyard.agent.pipe;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.agent.pipe.NodeMessage.SourceBytes;
import dev.boostyard.agent.pipe.NodeMessage.SourceFailed;
import dev.boostyard.agent.pipe.NodeMessage.SourceIntact;
import dev.boostyard.blobs.SourceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.stream.Stream;

/**
 * The answer to a {@link SourceRequest}: its bytes, and then a verdict. The verdict comes last
 * because a file may change while it is read.
 */
public final class SourceReply extends InputStream {
  private static final int MESSAGE_BYTES = 1 << 17;

  /** Opens what was asked for. */
  public interface Content {
    InputStream open() throws IOException;
  }

  private final Pipe agent;
  private ByteBuffer unread;

  /** Returns once there are bytes or a verdict. */
  public SourceReply(Pipe agent) throws IOException {
    this.agent = agent;
    try {
      unread = receive();
    } catch (IOException | RuntimeException e) {
      agent.close();
      throw e;
    }
  }

  public static void send(Content content, Pipe node) throws IOException {
    NodeMessage verdict = new SourceIntact();
    try (InputStream in = content.open()) {
      for (byte[] bytes = in.readNBytes(MESSAGE_BYTES);
          bytes.length > 0;
          bytes = in.readNBytes(MESSAGE_BYTES)) {
        node.send(new SourceBytes(bytes));
      }
    } catch (SourceException | IOException e) {
      // A file that was cut short fails the read, and closing it finds out why.
      Throwable cause =
          Stream.<Throwable>concat(Stream.of(e), Stream.of(e.getSuppressed()))
              .filter(SourceException.class::isInstance)
              .findFirst()
              .orElse(e);
      verdict =
          new SourceFailed(String.valueOf(cause.getMessage()), cause instanceof SourceException);
    }
    node.send(verdict);
  }

  @Override
  public int read() throws IOException {
    byte[] one = readNBytes(1);
    return one.length == 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (!unread.hasRemaining()) {
      return length == 0 ? 0 : -1;
    }
    int count = Math.min(length, unread.remaining());
    if (!unread.get(buffer, offset, count).hasRemaining()) {
      unread = receive(); // Now, since a reader that has all its bytes asks no further.
    }
    return count;
  }

  private ByteBuffer receive() throws IOException {
    return switch (agent.receive()) {
      case SourceBytes(byte[] bytes) -> ByteBuffer.wrap(bytes);
      case SourceFailed(String why, boolean isRefused) when isRefused -> throw DATA.error(why);
      case SourceFailed(String why, _) -> throw new IOException(why);
      default -> ByteBuffer.allocate(0);
    };
  }

  @Override
  public void close() throws IOException {
    agent.close();
  }
}
