package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;

import dev.boostyard.engine.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * One object of a decoded document, whose errors say where in the file it stands.
 *
 * <p>A document is what JSON and UBJSON share: maps, lists, strings, numbers and arrays of
 * primitives. Decoded, its numbers are {@code long} or {@code float}, and an empty array is a list.
 */
record Section(String path, Map<?, ?> members) {
  /** Four times as deep as any model. */
  static final int DEEPEST = 32;

  static final Object NULL = new Object();
  static final String TRUNCATED = "the model is truncated: it ends in the middle of a value";

  /** For an array that may have any length. */
  static final int ANY = -1;

  private static final int LONGEST_QUOTE = 60;

  boolean has(String key) {
    return members.containsKey(key);
  }

  Section section(String key) {
    return new Section(path + key + ".", as(Map.class, key, get(key), "an object"));
  }

  List<Section> sections(String key) {
    List<?> items = as(List.class, key, get(key), "a list of objects");
    return IntStream.range(0, items.size())
        .mapToObj(
            i ->
                new Section(
                    path + key + "[" + i + "].",
                    as(Map.class, key, items.get(i), "a list of objects")))
        .toList();
  }

  String text(String key) {
    return as(String.class, key, get(key), "a string");
  }

  /** An optional list of strings. */
  List<String> texts(String key) {
    String expected = "a list of strings";
    List<?> items = has(key) ? as(List.class, key, get(key), expected) : List.of();
    return items.stream().map(item -> as(String.class, key, item, expected)).toList();
  }

  /** An optional object of strings, as a map that may be changed. */
  Map<String, String> textMap(String key) {
    Map<String, String> texts = new TreeMap<>();
    if (has(key)) {
      Section section = section(key);
      section
          .members
          .keySet()
          .forEach(name -> texts.put((String) name, section.text((String) name)));
    }
    return texts;
  }

  /** A whole number, quoted or not. */
  int integer(String key, int least, int most) {
    String text = get(key) instanceof Long number ? number.toString() : text(key);
    long value = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
    if (value < least || value > most) {
      throw error(
          key, "is %s, not a whole number from %d to %d".formatted(quote(text), least, most));
    }
    return (int) value;
  }

  int integer(String key, int least, int most, int whenAbsent) {
    return has(key) ? integer(key, least, most) : whenAbsent;
  }

  long[] longs(String key, long length) {
    long[] values =
        List.of().equals(get(key))
            ? new long[0]
            : as(long[].class, key, get(key), "a list of whole numbers");
    requireLength(key, values.length, length);
    return values;
  }

  int[] ints(String key, long length, int least, int most) {
    long[] values = longs(key, length);
    int[] ints = new int[values.length];
    for (int i = 0; i < ints.length; i++) {
      if (values[i] < least || values[i] > most) {
        throw error(
            key + "[" + i + "]", "is %d, outside %d to %d".formatted(values[i], least, most));
      }
      ints[i] = (int) values[i];
    }
    return ints;
  }

  /** Positions at which consecutive pieces of {@code total} items start and end. */
  int[] boundaries(String key, int total) {
    int[] bounds = ints(key, ANY, 0, total);
    if (bounds.length == 0
        || bounds[0] != 0
        || bounds[bounds.length - 1] != total
        || IntStream.range(1, bounds.length).anyMatch(i -> bounds[i] < bounds[i - 1])) {
      throw error(key, "does not ascend from 0 to " + total);
    }
    return bounds;
  }

  float[] floats(String key, long length) {
    if (get(key) instanceof float[] floats) {
      requireLength(key, floats.length, length);
      return floats;
    }
    long[] whole = longs(key, length);
    float[] floats = new float[whole.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) whole[i];
    }
    return floats;
  }

  void requireLength(String key, int length, long expected) {
    if (expected != ANY && length != expected) {
      throw error(key, "has %d entries instead of %d".formatted(length, expected));
    }
  }

  InvalidInputException error(String key, String problem) {
    return MODEL.error("the model's %s%s %s".formatted(path, key, problem));
  }

  static String quote(String text) {
    return "'%s'"
        .formatted(text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + "…");
  }

  private Object get(String key) {
    Object value = members.get(key);
    if (value == null) {
      throw error(key, "is missing");
    }
    return value;
  }

  private <T> T as(Class<T> type, String key, Object value, String expected) {
    if (!type.isInstance(value)) {
      throw error(key, "is not " + expected);
    }
    return type.cast(value);
  }
}
