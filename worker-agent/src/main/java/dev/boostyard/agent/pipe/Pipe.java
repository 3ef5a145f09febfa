package dev.boostyard.agent.pipe;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;

/** A connection between a node and its agent, over a socket file that only their user can open. */
public final class Pipe implements Closeable {

  private static final int LONGEST_TEXT = 64 << 10;
  private static final int MESSAGE_BUFFER_BYTES = 64 << 10;
  private static final int RAW_BUFFER_BYTES = 256 << 10;

  private final SocketChannel channel;
  private final InputStream in;
  private final OutputStream out;
  private final OutputStream messages;

  public Pipe(SocketChannel channel) {
    this.channel = channel;
    in = new BufferedInputStream(Channels.newInputStream(channel));
    out = Channels.newOutputStream(channel);
    messages = new BufferedOutputStream(out, MESSAGE_BUFFER_BYTES);
  }

  public static Pipe open(Path socket, NodeMessage first) throws IOException {
    var pipe = new Pipe(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    pipe.send(first);
    return pipe;
  }

  /** A message may quote a cell or a name, of any length. */
  static String abridge(String text) {
    return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "…" : text;
  }

  public synchronized void send(NodeMessage message) throws IOException {
    buffer(message);
    messages.flush();
  }

  /** Holds a message back until the next one is sent, or many have gathered. */
  public synchronized void buffer(NodeMessage message) throws IOException {
    RecordCodec.write(message, NodeMessage.class, messages);
  }

  /** Throws {@link java.io.EOFException} once the other end has gone. */
  public NodeMessage receive() throws IOException {
    return RecordCodec.read(NodeMessage.class, in);
  }

  /** Buffered, since parsers read a few kilobytes at a time and each read wakes the agent. */
  public InputStream rawInput() {
    return new BufferedInputStream(in, RAW_BUFFER_BYTES);
  }

  public OutputStream rawOutput() {
    return out;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
