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
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** Either end of the connection between a rank and the tracker. */
final class ControlLink implements Closeable {
  private final Socket socket;
  private final Duration silence;
  private final DataInputStream in;
  private final DataOutputStream out;

  ControlLink(SocketChannel channel, Duration silence) throws IOException {
    this.socket = channel.socket();
    this.silence = silence;
    socket.setSoTimeout(Math.toIntExact(silence.toMillis()));
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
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
