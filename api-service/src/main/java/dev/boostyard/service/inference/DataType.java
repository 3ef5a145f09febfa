package dev.boostyard.service.inference;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.service.errors.ApiException;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The types of a tensor's elements, and how each is read from little-endian bytes. */
enum DataType {
  BOOL(bytes -> bytes.get() != 0),
  UINT8(bytes -> Byte.toUnsignedInt(bytes.get())),
  UINT16(bytes -> Short.toUnsignedInt(bytes.getShort())),
  UINT32(bytes -> Integer.toUnsignedLong(bytes.getInt())),
  UINT64(bytes -> new BigInteger(Long.toUnsignedString(bytes.getLong()))),
  INT8(bytes -> (int) bytes.get()),
  INT16(bytes -> (int) bytes.getShort()),
  INT32(ByteBuffer::getInt),
  INT64(ByteBuffer::getLong),
  FP16(bytes -> (double) Float.float16ToFloat(bytes.getShort())),
  FP32(bytes -> (double) bytes.getFloat()),
  FP64(ByteBuffer::getDouble),
  BYTES(DataType::readText);

  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  private final Function<ByteBuffer, Object> reader;

  DataType(Function<ByteBuffer, Object> reader) {
    this.reader = reader;
  }

  static DataType of(String tensor, @Nullable String name) {
    return Arrays.stream(values())
        .filter(type -> type.name().equals(name))
        .findAny()
        .orElseThrow(
            () ->
                ApiException.invalid(
                    "input '%s' has the datatype %s; choose one of %s",
                    tensor, name, List.of(values())));
  }

  /** Throws {@link BufferUnderflowException} if the bytes end within the element. */
  Object read(ByteBuffer bytes) {
    return reader.apply(bytes);
  }

  /** Its length in four bytes, and then UTF-8. */
  private static String readText(ByteBuffer bytes) {
    int length = bytes.getInt();
    if (length < 0 || length > bytes.remaining()) {
      throw new BufferUnderflowException();
    }
    ByteBuffer text = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    try {
      return UTF_8.newDecoder().decode(text).toString();
    } catch (CharacterCodingException _) {
      throw ApiException.invalid("an element of a BYTES tensor is not UTF-8 text");
    }
  }
}
