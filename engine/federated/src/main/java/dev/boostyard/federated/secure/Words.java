package dev.boostyard.federated.secure;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/**
 * 64-bit words that lie in an array of bytes, where a cipher can write them.
 *
 * <p>The JIT makes no vector code of a loop over two arrays of longs at different offsets, since
 * they might be the same array. It does for one array of longs and one of bytes.
 */
final class Words {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private final byte[] bytes;
  private final LongBuffer view;

  Words(int count) {
    bytes = new byte[count * Long.BYTES];
    view = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).asLongBuffer();
  }

  byte[] bytes() {
    return bytes;
  }

  void copyFrom(long[] values, int offset, int count) {
    view.put(0, values, offset, count);
  }

  void copyTo(long[] values, int offset, int count) {
    view.get(0, values, offset, count);
  }

  void addTo(long[] values, int offset, int count) {
    byte[] own = bytes;
    for (int i = 0; i < count; i++) {
      values[offset + i] += (long) WORD.get(own, i * Long.BYTES);
    }
  }

  void subtractFrom(long[] values, int offset, int count) {
    byte[] own = bytes;
    for (int i = 0; i < count; i++) {
      values[offset + i] -= (long) WORD.get(own, i * Long.BYTES);
    }
  }
}
