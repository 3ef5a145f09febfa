package dev.boostyard.agent.pipe;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNull;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * The binary form of all that a node sends or caches. A value is written as its declared type says:
 * a record as its components, a sealed type as the number of its case, a collection as its size and
 * its elements. Both ends must be of one release.
 *
 * <p>Starting a JSON mapper or protobuf would cost each node more than training a small job does.
 */
public final class RecordCodec {
  private RecordCodec() {}

  public static <T> int sizeOf(T value, Class<T> type) {
    return new RecordWriter(null).write(value, type).size();
  }

  /** Needs room for {@link #sizeOf} bytes. */
  public static <T> void encode(T value, Class<T> type, ByteBuffer out) {
    new RecordWriter(out.order(LITTLE_ENDIAN)).write(value, type);
  }

  public static <T> byte[] encode(T value, Class<T> type) {
    ByteBuffer bytes = ByteBuffer.allocate(sizeOf(value, type));
    encode(value, type, bytes);
    return bytes.array();
  }

  /** Throws {@link IllegalArgumentException} for bytes that are no such value. */
  public static <T> T decode(Class<T> type, ByteBuffer in) {
    try {
      return type.cast(requireNonNull(new RecordReader(in.order(LITTLE_ENDIAN)).read(type)));
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new IllegalArgumentException("the bytes are no " + type.getSimpleName(), e);
    }
  }

  /** Writes the value after its length. */
  static <T> void write(T value, Class<T> type, OutputStream out) throws IOException {
    int size = sizeOf(value, type);
    ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + size).putInt(size);
    encode(value, type, frame);
    out.write(frame.array());
  }

  static <T> T read(Class<T> type, InputStream from) throws IOException {
    var in = new DataInputStream(from);
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return decode(type, ByteBuffer.wrap(bytes));
  }
}
