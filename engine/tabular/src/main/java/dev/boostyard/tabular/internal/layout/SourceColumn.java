package dev.boostyard.tabular.internal.layout;

import dev.boostyard.tabular.internal.io.Codec;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as its files declare it.
 *
 * @param isIndex whether they say that it is the table's index
 * @param refusal why it cannot be read at all, if so
 */
public record SourceColumn(
    String name, Storage storage, boolean isIndex, @Nullable String refusal) {
  /** What the files say of the cells, from the least to the most. */
  public enum Storage {
    /** Nothing, or that they are numbers or dates. */
    UNTYPED,
    TEXT,
    /** As pandas' categoricals and R's factors are, whatever they look like. */
    CATEGORIES
  }

  public static SourceColumn untyped(String name) {
    return new SourceColumn(name, Storage.UNTYPED, false, null);
  }

  /** The column as both this part and another declare it. */
  public SourceColumn and(SourceColumn other) {
    return new SourceColumn(
        name,
        Collections.max(List.of(storage, other.storage)),
        isIndex || other.isIndex,
        refusal != null ? refusal : other.refusal);
  }

  void write(DataOutputStream out) throws IOException {
    Codec.writeText(name, out);
    Codec.writeText(storage.name(), out);
    out.writeBoolean(isIndex);
    Codec.writeOptional(refusal, Codec::writeText, out);
  }

  static SourceColumn read(DataInputStream in) throws IOException {
    return new SourceColumn(
        Codec.readText(in),
        Storage.valueOf(Codec.readText(in)),
        in.readBoolean(),
        Codec.readOptional(in, Codec::readText));
  }
}
