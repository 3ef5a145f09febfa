package dev.boostyard.node;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A connection between a node and its agent, over a socket file that only their user can open.
 *
 * <p>Messages use the JDK's serialization, limited to our own records, because starting a JSON
 * mapper or protobuf would cost each node more than training a small job does.
 */
public final class Pipe implements Closeable {
  private static final ObjectInputFilter PLAIN_DATA =
      ObjectInputFilter.Config.createFilter(
          "dev.boostyard.**;java.lang.*;java.util.*;java.math.*;!*");

  private static final int LONGEST_TEXT = 64 << 10;
  private static final int RAW_BUFFER_BYTES = 256 << 10;

  private final SocketChannel channel;
  private final DataInputStream in;
  private final OutputStream out;

  public Pipe(SocketChannel channel) {
    this.channel = channel;
    in = new DataInputStream(Channels.newInputStream(channel));
    out = Channels.newOutputStream(channel);
  }

  static Pipe open(Path socket, NodeMessage first) throws IOException {
    var pipe = new Pipe(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    pipe.send(first);
    return pipe;
  }

  /** A message may quote a cell or a name, of any length. */
  static String abridge(String text) {
    return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "…" : text;
  }

  public synchronized void send(NodeMessage message) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var objects = new RecordWriter(bytes)) {
      objects.writeObject(message);
    }
    out.write(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.size()).array());
    bytes.writeTo(out);
  }

  /** Throws {@link java.io.EOFException} once the other end has gone. */
  public NodeMessage receive() throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    try (var objects = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      objects.setObjectInputFilter(PLAIN_DATA);
      return (NodeMessage) objects.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException("the node and its agent are of different releases", e);
    }
  }

  /** Buffered, since parsers read a few kilobytes at a time and each read wakes the agent. */
  InputStream rawInput() {
    return new BufferedInputStream(in, RAW_BUFFER_BYTES);
  }

  public OutputStream rawOutput() {
    return out;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  /** Lets any public record travel, as its components. */
  private static final class RecordWriter extends ObjectOutputStream {
    RecordWriter(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) throws IOException {
      if (!(object instanceof Record)) {
        return object;
      }
      RecordComponent[] components = object.getClass().getRecordComponents();
      @Nullable Object[] values = new Object[components.length];
      try {
        for (int i = 0; i < values.length; i++) {
          values[i] = components[i].getAccessor().invoke(object);
        }
      } catch (ReflectiveOperationException e) {
        throw new IOException("cannot send a " + object.getClass(), e);
      }
      return new Components(object.getClass(), values);
    }
  }

  private static final class Components implements Serializable {
    private static final long serialVersionUID = 1;

    private final Class<?> type;
    private final @Nullable Object[] values;

    Components(Class<?> type, @Nullable Object[] values) {
      this.type = type;
      this.values = values;
    }

    private Object readResolve() throws InvalidObjectException {
      Class<?>[] signature =
          Arrays.stream(type.asSubclass(Record.class).getRecordComponents())
              .map(RecordComponent::getType)
              .toArray(Class<?>[]::new);
      try {
        return type.getConstructor(signature).newInstance(values);
      } catch (ReflectiveOperationException e) {
        throw new InvalidObjectException("cannot receive a " + type, e);
      }
    }
  }
}
