package dev.boostyard.tabular.internal.stats;

import dev.boostyard.tabular.internal.io.Codec;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Comparator;

/**
 * Some text, and where it was found.
 *
 * @param line counted from 1 at the start of the stretch that was parsed, since a thread or node
 *     does not know how many lines precede its own; 0 if the excerpt concerns no line
 */
public record Excerpt(int part, long line, String text) {
  static final Comparator<Excerpt> IN_FILE_ORDER =
      Comparator.comparingInt(Excerpt::part).thenComparingLong(Excerpt::line);

  void write(DataOutputStream out) throws IOException {
    out.writeInt(part);
    out.writeLong(line);
    Codec.writeText(text, out);
  }

  static Excerpt read(DataInputStream in) throws IOException {
    return new Excerpt(in.readInt(), in.readLong(), Codec.readText(in));
  }
}
