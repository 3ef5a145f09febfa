package dev.boostyard.agent.pipe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link RecordWriter} wrote. Only the declared types are ever made. */
final class RecordReader {
  private final ByteBuffer in;

  RecordReader(ByteBuffer in) {
    this.in = in;
  }

  @Nullable Object read(Type type) throws ReflectiveOperationException {
    Class<?> raw = DeclaredType.raw(type);
    if (!raw.isPrimitive() && in.getLong() == 0) {
      return null;
    }
    if (DeclaredType.hasCases(raw)) {
      return read(DeclaredType.cases(raw).get(readInt()));
    }
    if (raw.isEnum()) {
      String name = readText();
      return Arrays.stream(raw.getEnumConstants())
          .filter(constant -> ((Enum<?>) constant).name().equals(name))
          .findFirst()
          .orElseThrow();
    }
    if (raw.isRecord()) {
      return readRecord(raw);
    }
    return switch (raw.getSimpleName()) {
      case "boolean", "Boolean" -> in.getLong() != 0;
      case "Character" -> (char) readInt();
      case "int", "Integer" -> readInt();
      case "long", "Long" -> in.getLong();
      case "float", "Float" -> (float) in.getDouble();
      case "double", "Double" -> in.getDouble();
      case "String" -> readText();
      case "BigInteger" -> new BigInteger(readText());
      case "BigDecimal" -> new BigDecimal(readText());
      case "byte[]" -> readBytes();
      case "int[]" -> {
        int[] values = new int[readLength()];
        take(values.length, Integer.BYTES).asIntBuffer().get(values);
        yield values;
      }
      case "float[]" -> {
        float[] values = new float[readLength()];
        take(values.length, Float.BYTES).asFloatBuffer().get(values);
        yield values;
      }
      case "List" -> readElements(type);
      case "Set" -> new LinkedHashSet<>(readElements(type));
      case "Map" -> readMap(type);
      default -> throw new IllegalArgumentException("cannot read a " + raw);
    };
  }

  private Object readRecord(Class<?> record) throws ReflectiveOperationException {
    List<RecordComponent> components = DeclaredType.components(record);
    Class<?>[] types = new Class<?>[components.size()];
    @Nullable Object[] values = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = components.get(i).getType();
      values[i] = read(components.get(i).getGenericType());
    }
    Constructor<?> constructor = record.getDeclaredConstructor(types);
    constructor.setAccessible(true);
    return constructor.newInstance(values);
  }

  private List<@Nullable Object> readElements(Type type) throws ReflectiveOperationException {
    List<@Nullable Object> elements = new ArrayList<>();
    for (int left = readLength(); left > 0; left--) {
      elements.add(read(DeclaredType.argument(type, 0)));
    }
    return elements;
  }

  private Map<Object, @Nullable Object> readMap(Type type) throws ReflectiveOperationException {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int left = readLength(); left > 0; left--) {
      map.put(
          requireNonNull(read(DeclaredType.argument(type, 0))),
          read(DeclaredType.argument(type, 1)));
    }
    return map;
  }

  private int readInt() {
    return Math.toIntExact(in.getLong());
  }

  /** Checked before anything is allocated, since another site may have written it. */
  private int readLength() {
    int length = readInt();
    return Objects.checkIndex(length, in.remaining() + 1);
  }

  private String readText() {
    return new String(readBytes(), UTF_8);
  }

  private byte[] readBytes() {
    byte[] bytes = new byte[readLength()];
    in.get(bytes);
    return bytes;
  }

  private ByteBuffer take(int length, int bytesEach) {
    ByteBuffer elements = in.slice().order(in.order());
    in.position(in.position() + Math.multiplyExact(length, bytesEach));
    return elements;
  }
}
