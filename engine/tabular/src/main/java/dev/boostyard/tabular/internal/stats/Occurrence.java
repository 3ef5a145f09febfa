package dev.boostyard.tabular.internal.stats;

import dev.boostyard.tabular.internal.io.Codec;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Comparator;

/**
 * Some text, and where it was found.
 *
 * @param line counted from 1 at the start of the range that was parsed, since a thread or node does
 *     not know how many lines precede its own; 0 if the occurrence concerns no line
 */
public record Occurrence(int part, long line, String text) {
  static final Comparator<Occurrence> IN_FILE_ORDER =
      Comparator.comparingInt(Occurrence::part).thenComparingLong(Occurrence::line);

  void write(DataOutputStream out) throws IOException {
    out.writeInt(part);
    out.writeLong(line);
    Codec.writeText(text, out);
  }

  static Occurrence read(DataInputStream in) throws IOException {
    return new Occurrence(in.readInt(), in.readLong(), Codec.readText(in));
  }
}
