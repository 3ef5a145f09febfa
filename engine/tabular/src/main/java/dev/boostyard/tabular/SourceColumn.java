package dev.boostyard.tabular;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A column as its files declare it.
 *
 * @param isText whether they say that it holds text, whatever its cells look like
 * @param refusal why it cannot be read at all, if so
 */
record SourceColumn(String name, boolean isText, @Nullable String refusal) {
  static SourceColumn untyped(String name) {
    return new SourceColumn(name, false, null);
  }

  /** The column as both this part and another declare it. */
  SourceColumn and(SourceColumn other) {
    return new SourceColumn(
        name, isText || other.isText, refusal != null ? refusal : other.refusal);
  }

  void write(DataOutputStream out) throws IOException {
    Wire.writeText(name, out);
    out.writeBoolean(isText);
    Wire.writeOptional(refusal, Wire::writeText, out);
  }

  static SourceColumn read(DataInputStream in) throws IOException {
    return new SourceColumn(
        Wire.readText(in), in.readBoolean(), Wire.readOptional(in, Wire::readText));
  }
}
