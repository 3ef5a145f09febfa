package dev.boostyard.engine.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes a document (see {@link Section}) as UBJSON, with the 64-bit lengths XGBoost demands. */
final class UbjsonEncoder {
  private ByteBuffer buffer = ByteBuffer.allocate(1 << 12);

  private UbjsonEncoder() {}

  static byte[] encode(Object document) {
    var encoder = new UbjsonEncoder();
    encoder.write(document);
    return Arrays.copyOf(encoder.buffer.array(), encoder.buffer.position());
  }

  private void write(Object value) {
    switch (value) {
      case Map<?, ?> members -> {
        mark("{", 0);
        new TreeMap<Object, Object>(members)
            .forEach(
                (key, member) -> {
                  writeText("", (String) key);
                  write(member);
                });
        mark("}", 0);
      }
      case List<?> items -> {
        counted("[#", items.size(), 0);
        items.forEach(this::write);
      }
      case String string -> writeText("S", string);
      case Integer number -> mark("l", Integer.BYTES).putInt(number);
      case Long number -> mark("L", Long.BYTES).putLong(number);
      case Float number -> mark("d", Float.BYTES).putFloat(number);
      case byte[] bytes -> counted("[$i#", bytes.length, 1).put(bytes);
      case int[] ints -> {
        counted("[$l#", ints.length, Integer.BYTES);
        Arrays.stream(ints).forEach(buffer::putInt);
      }
      case long[] longs -> {
        counted("[$L#", longs.length, Long.BYTES);
        Arrays.stream(longs).forEach(buffer::putLong);
      }
      case float[] floats -> {
        counted("[$d#", floats.length, Float.BYTES);
        for (float number : floats) {
          buffer.putInt(Float.floatToIntBits(number)); // One pattern for all NaNs.
        }
      }
      case boolean[] flags -> {
        counted("[$U#", flags.length, 1);
        for (boolean flag : flags) {
          buffer.put((byte) (flag ? 1 : 0));
        }
      }
      default -> throw new IllegalArgumentException("not part of a document: " + value.getClass());
    }
  }

  private void writeText(String markers, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    counted(markers, bytes.length, 1).put(bytes);
  }

  private ByteBuffer counted(String markers, int count, int itemBytes) {
    return mark(markers + "L", Long.BYTES + (long) count * itemBytes).putLong(count);
  }

  /** Writes markers, and makes room for what follows them. */
  private ByteBuffer mark(String markers, long followingBytes) {
    long needed = buffer.position() + markers.length() + followingBytes;
    if (needed > buffer.capacity()) {
      buffer = ByteBuffer.allocate(Math.toIntExact(needed + needed / 2)).put(buffer.flip());
    }
    return buffer.put(markers.getBytes(UTF_8));
  }
}
