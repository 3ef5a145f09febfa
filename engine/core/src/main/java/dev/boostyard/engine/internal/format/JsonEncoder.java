package dev.boostyard.engine.internal.format;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes a document (see {@link Section}) in the part of JSON that XGBoost reads back intact. */
final class JsonEncoder {
  /** A part of a document that has been encoded already. */
  record Encoded(String text) {}

  private final StringBuilder text = new StringBuilder();

  private JsonEncoder() {}

  static String encode(Object document) {
    var encoder = new JsonEncoder();
    encoder.write(document);
    return encoder.text.toString();
  }

  private void write(Object value) {
    switch (value) {
      case Map<?, ?> members -> {
        text.append('{');
        new TreeMap<Object, Object>(members)
            .forEach(
                (key, member) -> {
                  write(key);
                  text.append(':');
                  write(member);
                  text.append(',');
                });
        close('}');
      }
      case List<?> items -> {
        text.append('[');
        for (Object item : items) {
          write(item);
          text.append(',');
        }
        close(']');
      }
      case Encoded part -> text.append(part.text);
      case String string -> writeString(string);
      case Boolean flag -> text.append(flag ? 1 : 0);
      // Java specifies a float's spelling to the digit, and it always has the point or exponent
      // by which XGBoost tells floats from integers. Both spell infinity the same way.
      case Number number -> text.append(number);
      case float[] numbers -> writeFloats(numbers);
      case int[] numbers -> writeInts(numbers);
      case boolean[] flags -> writeFlags(flags);
      default -> {
        text.append('[');
        for (int i = 0; i < Array.getLength(value); i++) {
          write(Array.get(value, i));
          text.append(',');
        }
        close(']');
      }
    }
  }

  // A model is mostly these three, and short loops of their own are soon compiled.

  private void writeFloats(float[] numbers) {
    text.append('[');
    for (float number : numbers) {
      text.append(number).append(',');
    }
    close(']');
  }

  private void writeInts(int[] numbers) {
    text.append('[');
    for (int number : numbers) {
      text.append(number).append(',');
    }
    close(']');
  }

  private void writeFlags(boolean[] flags) {
    text.append('[');
    for (boolean flag : flags) {
      text.append(flag ? '1' : '0').append(',');
    }
    close(']');
  }

  /** XGBoost knows these five escapes, and takes every other character only as it is. */
  private void writeString(String string) {
    text.append('"');
    for (int i = 0; i < string.length(); i++) {
      switch (string.charAt(i)) {
        case '"' -> text.append("\\\"");
        case '\\' -> text.append("\\\\");
        case '\n' -> text.append("\\n");
        case '\r' -> text.append("\\r");
        case '\t' -> text.append("\\t");
        default -> text.append(string.charAt(i));
      }
    }
    text.append('"');
  }

  private void close(char bracket) {
    if (text.charAt(text.length() - 1) == ',') {
      text.setLength(text.length() - 1);
    }
    text.append(bracket);
  }
}
