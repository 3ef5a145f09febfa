package dev.boostyard.service.rpc;

import com.google.common.math.DoubleMath;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Value;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.Requests;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the API's records from messages, whose fields have the same names. */
public final class Records {
  private static final int MAX_DEPTH = 32;

  private Records() {}

  /** {@code otherFields} are the message's own, such as the id that REST has in its path. */
  public static <T extends Record> T from(Message message, Class<T> type, String... otherFields) {
    Map<String, @Nullable Object> fields = fieldsOf(message, 0);
    List.of(otherFields).forEach(fields::remove);
    return Requests.of(fields, type);
  }

  public static PageRequest page(int size, String token) {
    return new PageRequest(size == 0 ? null : size, token);
  }

  /** An empty string is how a plain field says that it is not set. */
  public static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }

  /** As REST does, since a setting that was silently dropped would give another model. */
  static void refuseUnknownFields(Message message) {
    if (!message.getUnknownFields().isEmpty()) {
      throw ApiException.invalid(
          "this service knows no field %s of %s; is the client from a later release?",
          message.getUnknownFields().asMap().keySet(), message.getDescriptorForType().getName());
    }
  }

  private static Map<String, @Nullable Object> fieldsOf(Message message, int depth) {
    refuseUnknownFields(message);
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    message
        .getAllFields()
        .forEach((field, value) -> fields.put(field.getName(), plain(field, value, depth + 1)));
    return fields;
  }

  private static @Nullable Object plain(FieldDescriptor field, Object value, int depth) {
    if (!field.isMapField()) {
      return plain(value, depth);
    }
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    List<FieldDescriptor> pair = field.getMessageType().getFields();
    for (Object each : (List<?>) value) {
      Message entry = (Message) each;
      map.put(entry.getField(pair.get(0)), plain(entry.getField(pair.get(1)), depth));
    }
    return map;
  }

  private static @Nullable Object plain(Object value, int depth) {
    if (depth > MAX_DEPTH) {
      throw ApiException.invalid("a request may nest %d deep", MAX_DEPTH);
    }
    return switch (value) {
      case List<?> list -> {
        List<@Nullable Object> items = new ArrayList<>();
        list.forEach(item -> items.add(plain(item, depth + 1)));
        yield items;
      }
      case Struct struct -> {
        Map<String, @Nullable Object> cells = new LinkedHashMap<>();
        struct.getFieldsMap().forEach((name, cell) -> cells.put(name, plain(cell, depth + 1)));
        yield cells;
      }
      case Value cell ->
          switch (cell.getKindCase()) {
            case NULL_VALUE, KIND_NOT_SET -> null;
            case NUMBER_VALUE -> number(cell.getNumberValue());
            case STRING_VALUE -> cell.getStringValue();
            case BOOL_VALUE -> cell.getBoolValue();
            case STRUCT_VALUE -> plain(cell.getStructValue(), depth);
            case LIST_VALUE -> plain(cell.getListValue().getValuesList(), depth);
          };
      case Timestamp time -> instant(time);
      case Message message -> fieldsOf(message, depth);
      default -> value;
    };
  }

  private static String instant(Timestamp time) {
    try {
      return Instant.ofEpochSecond(time.getSeconds(), time.getNanos()).toString();
    } catch (DateTimeException | ArithmeticException _) {
      throw ApiException.invalid("a timestamp of %d seconds is out of range", time.getSeconds());
    }
  }

  /** A Struct has only doubles, and max_depth 6 must not become 6.0. */
  private static Object number(double value) {
    if (DoubleMath.isMathematicalInteger(value) && Math.abs(value) <= Messages.EXACT_INTEGERS) {
      return (long) value;
    }
    return value;
  }
}
