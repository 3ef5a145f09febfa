package dev.boostyard.collective;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.time.Duration;

/** Either end of the connection between a rank and the tracker. */
final class ControlLink implements Closeable {
  private final Socket socket;
  private final Duration silence;
  private final DataInputStream in;
  private final DataOutputStream out;

  ControlLink(Connection connection, Duration silence) throws IOException {
    this.socket = connection.channel().socket();
    this.silence = silence;
    socket.setSoTimeout(Math.toIntExact(silence.toMillis()));
    ByteChannel channel = connection.forControl();
    in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel)));
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
  }

  InetAddress remoteAddress() {
    return socket.getInetAddress();
  }

  ControlMessage receive() throws IOException {
    return ControlMessage.readFrom(in);
  }

  synchronized void send(ControlMessage message) {
    try {
      message.writeTo(out);
      out.flush();
    } catch (IOException _) {
      // The thread that receives meets the same failure, and reports it.
    }
  }

  /** Ends the output in order, where closing could discard what the other end has yet to read. */
  synchronized void finishSending() {
    try {
      socket.shutdownOutput();
    } catch (IOException _) {
      // Already closed.
    }
  }

  /** Says what a failure of {@link #receive} means for the rank at the other end. */
  String describeLoss(int rank, IOException failure) {
    if (failure instanceof RecordCipher.AlteredException) {
      return "the link to rank %d failed: %s".formatted(rank, failure.getMessage());
    }
    return failure instanceof SocketTimeoutException
        ? "rank %d has been silent for %s: it is frozen or cut off"
            .formatted(rank, Timeouts.describe(silence))
        : "rank %d was lost: its process ended or its connection broke".formatted(rank);
  }

  @Override
  public void close() {
    Cleanup.close(socket);
  }
}
