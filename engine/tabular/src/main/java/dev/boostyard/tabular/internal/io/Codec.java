package dev.boostyard.tabular.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The binary form of what is stored or sent to other nodes. */
public final class Codec {
  private Codec() {}

  /** Writes one thing. */
  public interface Writer<T> {
    void write(T value, DataOutputStream out) throws IOException;
  }

  /** Reads one thing. */
  public interface Parser<T> {
    T read(DataInputStream in) throws IOException;
  }

  public static <T> byte[] encode(T value, Writer<T> writer) {
    var bytes = new ByteArrayOutputStream();
    try {
      writer.write(value, new DataOutputStream(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static <T> T decode(byte[] bytes, Parser<T> parser) {
    try {
      return parser.read(new DataInputStream(new ByteArrayInputStream(bytes)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void writeText(String text, DataOutputStream out) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  public static String readText(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), UTF_8);
  }

  public static <T> void writeList(Collection<T> values, Writer<T> writer, DataOutputStream out)
      throws IOException {
    out.writeInt(values.size());
    for (T value : values) {
      writer.write(value, out);
    }
  }

  public static <T> List<T> readList(DataInputStream in, Parser<T> parser) throws IOException {
    List<T> values = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      values.add(parser.read(in));
    }
    return List.copyOf(values);
  }

  public static <T> void writeOptional(@Nullable T value, Writer<T> writer, DataOutputStream out)
      throws IOException {
    out.writeBoolean(value != null);
    if (value != null) {
      writer.write(value, out);
    }
  }

  public static <T> @Nullable T readOptional(DataInputStream in, Parser<T> parser)
      throws IOException {
    return in.readBoolean() ? parser.read(in) : null;
  }

  public static <T> void writeMap(Map<String, T> map, Writer<T> writer, DataOutputStream out)
      throws IOException {
    out.writeInt(map.size());
    for (Map.Entry<String, T> entry : map.entrySet()) {
      writeText(entry.getKey(), out);
      writer.write(entry.getValue(), out);
    }
  }

  public static <T> Map<String, T> readMap(DataInputStream in, Parser<T> parser)
      throws IOException {
    Map<String, T> map = new LinkedHashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      map.put(readText(in), parser.read(in));
    }
    return map;
  }

  public static void writeDouble(double value, DataOutputStream out) throws IOException {
    out.writeDouble(value);
  }

  public static void writeLong(long value, DataOutputStream out) throws IOException {
    out.writeLong(value);
  }
}
