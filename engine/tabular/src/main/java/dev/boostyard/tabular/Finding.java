package dev.boostyard.tabular;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Comparator;

/**
 * Some text, and where it was found.
 *
 * @param line counted from 1 at the start of the stretch that was parsed, since a thread or node
 *     does not know how many lines precede its own; 0 if the finding concerns no line
 */
record Finding(int part, long line, String text) {
  static final Comparator<Finding> IN_FILE_ORDER =
      Comparator.comparingInt(Finding::part).thenComparingLong(Finding::line);

  void write(DataOutputStream out) throws IOException {
    out.writeInt(part);
    out.writeLong(line);
    Wire.writeText(text, out);
  }

  static Finding read(DataInputStream in) throws IOException {
    return new Finding(in.readInt(), in.readLong(), Wire.readText(in));
  }
}
