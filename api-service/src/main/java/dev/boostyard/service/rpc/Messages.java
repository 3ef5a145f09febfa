package dev.boostyard.service.rpc;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.ListValue;
import com.google.protobuf.Message;
import com.google.protobuf.NullValue;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Value;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Makes messages from the API's records. Each field is read from the accessor of its name. A list
 * or a map within another, which protobuf lacks, goes into a message of one field.
 */
public final class Messages {
  /** Up to here, every integer is a double. */
  static final long EXACT_INTEGERS = 1L << 53;

  private static final Map<FieldDescriptor, Method> ACCESSORS = new ConcurrentHashMap<>();

  private Messages() {}

  @SuppressWarnings("unchecked") // A message's builder builds its own type.
  public static <M extends Message> M from(Object value, M prototype) {
    return (M) message(value, prototype.newBuilderForType());
  }

  private static Message message(Object value, Message.Builder builder) {
    if (value instanceof Message ready) {
      return ready;
    }
    if (value instanceof Instant time) {
      return Timestamp.newBuilder()
          .setSeconds(time.getEpochSecond())
          .setNanos(time.getNano())
          .build();
    }
    if (builder instanceof Struct.Builder) {
      return struct((Map<?, ?>) value);
    }
    if (builder instanceof Value.Builder) {
      return cell(value);
    }
    List<FieldDescriptor> fields = builder.getDescriptorForType().getFields();
    if (value instanceof Record) {
      fields.forEach(field -> set(builder, field, read(value, field)));
    } else {
      set(builder, fields.getFirst(), value);
    }
    return builder.build();
  }

  private static @Nullable Object read(Object record, FieldDescriptor field) {
    Method accessor =
        ACCESSORS.computeIfAbsent(
            field, _ -> ClassUtils.getMethod(record.getClass(), field.getJsonName()));
    return ReflectionUtils.invokeMethod(accessor, record);
  }

  private static void set(Message.Builder builder, FieldDescriptor field, @Nullable Object value) {
    if (value == null) {
      return;
    }
    if (field.isMapField()) {
      List<FieldDescriptor> pair = field.getMessageType().getFields();
      for (Map.Entry<?, ?> each : ((Map<?, ?>) value).entrySet()) {
        Message.Builder entry = builder.newBuilderForField(field);
        entry.setField(pair.get(0), each.getKey());
        entry.setField(pair.get(1), element(entry, pair.get(1), each.getValue()));
        builder.addRepeatedField(field, entry.build());
      }
    } else if (field.isRepeated()) {
      for (Object each : (List<?>) value) {
        builder.addRepeatedField(field, element(builder, field, each));
      }
    } else {
      builder.setField(field, element(builder, field, value));
    }
  }

  private static Object element(
      Message.Builder parent, FieldDescriptor field, @Nullable Object value) {
    if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
        && field.getMessageType().equals(Value.getDescriptor())) {
      return cell(value);
    }
    if (value == null) {
      return Double.NaN; // Only metrics are null within a list or a map.
    }
    return switch (field.getJavaType()) {
      case MESSAGE -> message(value, parent.newBuilderForField(field));
      case ENUM -> constant(field.getEnumType(), (Enum<?>) value);
      case STRING -> value.toString();
      default -> value;
    };
  }

  private static EnumValueDescriptor constant(EnumDescriptor type, Enum<?> value) {
    String name = type.getValues().getFirst().getName().replace("UNSPECIFIED", value.name());
    return requireNonNull(type.findValueByName(name), name);
  }

  private static Struct struct(Map<?, ?> map) {
    Struct.Builder struct = Struct.newBuilder();
    map.forEach((name, cell) -> struct.putFields(name.toString(), cell(cell)));
    return struct.build();
  }

  private static Value cell(@Nullable Object value) {
    Value.Builder cell = Value.newBuilder();
    switch (value) {
      case null -> cell.setNullValue(NullValue.NULL_VALUE);
      case Boolean flag -> cell.setBoolValue(flag);
      case Number number when isExactAsDouble(number) ->
          // By way of text, so that the float 0.3 does not become 0.30000001192092896.
          cell.setNumberValue(Double.parseDouble(number.toString()));
      case Map<?, ?> map -> cell.setStructValue(struct(map));
      case List<?> list ->
          cell.setListValue(
              ListValue.newBuilder().addAllValues(list.stream().map(Messages::cell).toList()));
      default -> cell.setStringValue(value.toString());
    }
    return cell.build();
  }

  private static boolean isExactAsDouble(Number number) {
    return number instanceof Long whole
        ? -EXACT_INTEGERS <= whole && whole <= EXACT_INTEGERS
        : !(number instanceof BigInteger);
  }
}
