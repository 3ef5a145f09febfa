package dev.boostyard.agent.pipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes values for {@link RecordCodec}, or without a buffer only counts their bytes. */
final class RecordWriter {
  private final @Nullable ByteBuffer out;
  private int size;

  RecordWriter(@Nullable ByteBuffer out) {
    this.out = out;
  }

  int size() {
    return size;
  }

  RecordWriter write(@Nullable Object value, Type type) {
    Class<?> raw = DeclaredType.raw(type);
    if (!raw.isPrimitive()) {
      writeNumber(value == null ? 0 : 1);
    }
    switch (value) {
      case null -> {}
      case Object _ when DeclaredType.hasCases(raw) -> writeCase(value, DeclaredType.cases(raw));
      case Boolean flag -> writeNumber(flag ? 1 : 0);
      case Character letter -> writeNumber(letter);
      case Integer _, Long _ -> writeNumber(((Number) value).longValue());
      case Float _, Double _ ->
          writeNumber(Double.doubleToLongBits(((Number) value).doubleValue()));
      case Enum<?> constant -> writeBytes(constant.name().getBytes(UTF_8));
      case String _, BigInteger _, BigDecimal _ -> writeBytes(value.toString().getBytes(UTF_8));
      case byte[] bytes -> writeBytes(bytes);
      case int[] values ->
          startArray(values.length, Integer.BYTES)
              .ifPresent(room -> room.asIntBuffer().put(values));
      case float[] values ->
          startArray(values.length, Float.BYTES)
              .ifPresent(room -> room.asFloatBuffer().put(values));
      case Collection<?> elements -> {
        writeNumber(elements.size());
        for (Object element : elements) {
          write(element, DeclaredType.argument(type, 0));
        }
      }
      case Map<?, ?> map -> {
        writeNumber(map.size());
        for (Map.Entry<?, ?> entry : map.entrySet()) {
          write(entry.getKey(), DeclaredType.argument(type, 0));
          write(entry.getValue(), DeclaredType.argument(type, 1));
        }
      }
      case Record record -> writeComponents(record);
      default -> throw new IllegalArgumentException("cannot write a " + value.getClass());
    }
    return this;
  }

  private void writeCase(Object value, List<Class<?>> cases) {
    for (int index = 0; index < cases.size(); index++) {
      if (cases.get(index).isInstance(value)) {
        writeNumber(index);
        write(value, cases.get(index));
        return;
      }
    }
    throw new IllegalArgumentException("cannot write a " + value.getClass());
  }

  private void writeComponents(Record record) {
    try {
      for (RecordComponent component : DeclaredType.components(record.getClass())) {
        write(component.getAccessor().invoke(record), component.getGenericType());
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("cannot write a " + record.getClass(), e);
    }
  }

  private void writeNumber(long number) {
    size = Math.addExact(size, Long.BYTES);
    if (out != null) {
      out.putLong(number);
    }
  }

  private void writeBytes(byte[] bytes) {
    writeNumber(bytes.length);
    size = Math.addExact(size, bytes.length);
    if (out != null) {
      out.put(bytes);
    }
  }

  /** Writes the length, and returns the room for the elements. */
  private Optional<ByteBuffer> startArray(int length, int bytesEach) {
    writeNumber(length);
    int bytes = Math.multiplyExact(length, bytesEach);
    size = Math.addExact(size, bytes);
    if (out == null) {
      return Optional.empty();
    }
    ByteBuffer room = out.slice().order(out.order());
    out.position(out.position() + bytes);
    return Optional.of(room);
  }
}
