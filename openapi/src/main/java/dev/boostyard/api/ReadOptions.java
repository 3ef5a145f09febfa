package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file. Whatever is absent is found from the file.
 *
 * @param format csv or libsvm
 * @param header whether the first row holds the column names; without one they are f0, f1, …
 * @param delimiter the character between fields
 * @param missing more spellings of a missing value
 * @param encoding the character encoding; UTF-8 by default
 */
public record ReadOptions(
    @Nullable String format,
    @Nullable Boolean header,
    @Nullable String delimiter,
    @Nullable List<String> missing,
    @Nullable String encoding) {

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.format = format;
    builder.header = header;
    builder.delimiter = delimiter;
    builder.missing = missing;
    builder.encoding = encoding;
    return builder;
  }

  /** Builds a {@link ReadOptions}; what is left unset takes its default. */
  public static final class Builder {
    private @Nullable String format;
    private @Nullable Boolean header;
    private @Nullable String delimiter;
    private @Nullable List<String> missing;
    private @Nullable String encoding;

    private Builder() {}

    public Builder format(@Nullable String format) {
      this.format = format;
      return this;
    }

    public Builder header(@Nullable Boolean header) {
      this.header = header;
      return this;
    }

    public Builder delimiter(@Nullable String delimiter) {
      this.delimiter = delimiter;
      return this;
    }

    public Builder missing(@Nullable List<String> missing) {
      this.missing = missing;
      return this;
    }

    public Builder encoding(@Nullable String encoding) {
      this.encoding = encoding;
      return this;
    }

    public ReadOptions build() {
      return new ReadOptions(format, header, delimiter, missing, encoding);
    }
  }
}
