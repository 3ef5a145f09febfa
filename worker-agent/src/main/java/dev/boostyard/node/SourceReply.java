package dev.boostyard.node;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.blobs.SourceException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * The answer to a {@link SourceRequest}: runs of bytes, each after its length, and then a verdict.
 * The verdict comes last because a file may change while it is read.
 */
public final class SourceReply extends InputStream {
  private static final int INTACT = 0;
  private static final int REFUSED = -1;
  private static final int FAILED = -2;
  private static final int RUN_BYTES = 1 << 16;

  /** Opens what was asked for. */
  public interface Content {
    InputStream open() throws IOException;
  }

  private final DataInputStream in;
  private int leftInRun;

  /** Returns once there are bytes or a verdict. */
  SourceReply(InputStream from) throws IOException {
    in = new DataInputStream(from);
    try {
      nextRun();
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  public static void send(Content content, OutputStream out) throws IOException {
    ByteBuffer run = ByteBuffer.allocate(Integer.BYTES + RUN_BYTES);
    try (InputStream bytes = content.open()) {
      for (int count; (count = bytes.readNBytes(run.array(), Integer.BYTES, RUN_BYTES)) > 0; ) {
        out.write(run.putInt(0, count).array(), 0, Integer.BYTES + count);
      }
    } catch (SourceException e) {
      sendVerdict(REFUSED, e, out);
      return;
    } catch (IOException e) {
      // A file that was cut short fails the read, and closing it finds out why.
      for (Throwable closing : e.getSuppressed()) {
        if (closing instanceof SourceException changed) {
          sendVerdict(REFUSED, changed, out);
          return;
        }
      }
      sendVerdict(FAILED, e, out);
      return;
    }
    out.write(run.putInt(0, INTACT).array(), 0, Integer.BYTES);
  }

  private static void sendVerdict(int verdict, Exception why, OutputStream out) throws IOException {
    out.write(ByteBuffer.allocate(Integer.BYTES).putInt(verdict).array());
    out.write(String.valueOf(why.getMessage()).getBytes(UTF_8));
  }

  @Override
  public int read() throws IOException {
    byte[] one = readNBytes(1);
    return one.length == 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (leftInRun == 0) {
      return length == 0 ? 0 : -1;
    }
    int count = Math.min(length, leftInRun);
    in.readFully(buffer, offset, count);
    leftInRun -= count;
    if (leftInRun == 0) {
      nextRun(); // Now, since a reader that has all its bytes asks no further.
    }
    return count;
  }

  private void nextRun() throws IOException {
    int next = in.readInt();
    if (next == REFUSED) {
      throw DATA.error(new String(in.readAllBytes(), UTF_8));
    }
    if (next == FAILED) {
      throw new IOException(new String(in.readAllBytes(), UTF_8));
    }
    leftInRun = next;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
