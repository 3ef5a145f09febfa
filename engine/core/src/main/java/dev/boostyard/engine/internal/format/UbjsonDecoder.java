package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.engine.InvalidInputException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** Reads UBJSON into a document (see {@link Section}), trusting no length that it states. */
final class UbjsonDecoder {
  /** With the unsigned types that XGBoost adds to UBJSON. */
  private static final String NUMBER_TYPES = "iUIulmLMdD";

  private final ByteBuffer input;
  private final HeapBudget budget;

  private UbjsonDecoder(byte[] bytes, HeapBudget budget) {
    this.input = ByteBuffer.wrap(bytes);
    this.budget = budget;
  }

  /** Whether the opening brace is followed by the length of a key, where JSON has a quote. */
  static boolean recognises(byte[] bytes) {
    return bytes.length > 1 && bytes[0] == '{' && NUMBER_TYPES.indexOf(bytes[1]) >= 0;
  }

  static Object decode(byte[] bytes, HeapBudget budget) {
    var decoder = new UbjsonDecoder(bytes, budget);
    try {
      Object document = decoder.read(decoder.input.get(), 0);
      if (decoder.input.hasRemaining()) {
        throw decoder.invalid("more bytes follow its end");
      }
      return document;
    } catch (BufferUnderflowException e) {
      throw MODEL.error(Section.TRUNCATED, e);
    }
  }

  private Object read(byte type, int depth) {
    if (depth > Section.DEEPEST) {
      throw invalid("its nesting depth exceeds " + Section.DEEPEST);
    }
    return switch (type) {
      case '{' -> readObject(depth + 1);
      case '[' -> readArray(depth + 1);
      case 'S' -> readText();
      case 'Z' -> Section.NULL;
      case 'd' -> Float.valueOf(input.getFloat());
      case 'D' -> Float.valueOf((float) input.getDouble());
      case 'T' -> Long.valueOf(1);
      case 'F' -> Long.valueOf(0);
      default -> Long.valueOf(readInteger(type));
    };
  }

  private Map<String, Object> readObject(int depth) {
    Map<String, Object> members = new HashMap<>();
    while (!skip('}')) {
      members.put(budget.keep(readText()), budget.keep(read(input.get(), depth)));
    }
    return members.isEmpty() ? Map.of() : members;
  }

  private Object readArray(int depth) {
    var items = new ArrayBuilder(budget);
    if (skip('$')) {
      byte type = input.get();
      if (NUMBER_TYPES.indexOf(type) < 0 || !skip('#')) {
        throw invalid("a typed array needs a type of number and a count");
      }
      for (int left = readLength(); left > 0; left--) {
        items.add(read(type, depth));
      }
    } else if (skip('#')) {
      for (int left = readLength(); left > 0; left--) {
        items.add(read(input.get(), depth));
      }
    } else {
      while (!skip(']')) {
        items.add(read(input.get(), depth));
      }
    }
    return items.build();
  }

  private String readText() {
    byte[] bytes = new byte[readLength()];
    input.get(bytes);
    return new String(bytes, UTF_8);
  }

  private int readLength() {
    long length = readInteger(input.get());
    if (length < 0 || length > input.remaining()) {
      throw invalid(
          "a length is %d, but %d bytes remain; it may be truncated"
              .formatted(length, input.remaining()));
    }
    return (int) length;
  }

  private long readInteger(byte type) {
    return switch (type) {
      case 'i' -> input.get();
      case 'U' -> Byte.toUnsignedLong(input.get());
      case 'I' -> input.getShort();
      case 'u' -> Short.toUnsignedLong(input.getShort());
      case 'l' -> input.getInt();
      case 'm' -> Integer.toUnsignedLong(input.getInt());
      case 'L', 'M' -> input.getLong();
      default -> throw invalid("0x%02x is not a type that can stand here".formatted(type));
    };
  }

  private boolean skip(char marker) {
    if (input.get() == marker) {
      return true;
    }
    input.position(input.position() - 1);
    return false;
  }

  private InvalidInputException invalid(String cause) {
    return MODEL.error(
        "the model is not valid UBJSON at byte %d: %s".formatted(input.position(), cause));
  }
}
