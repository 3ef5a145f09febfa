package dev.boostyard.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file. Whatever is absent is found from the file.
 *
 * @param format csv, tsv, libsvm or parquet
 * @param header whether the first row holds the column names; without one they are f0, f1, …
 * @param delimiter the character between fields
 * @param missing more spellings of a missing value
 * @param defaultMissing whether the usual spellings, such as NA, are missing too
 * @param encoding the character encoding; UTF-8 by default
 * @param decimal point or comma
 * @param dateOrder dmy or mdy
 * @param skipRows how many lines come before the table
 * @param totals drop or keep: what to do with a last row of totals
 * @param types types for some columns, such as zip:categorical,age:numeric,day:date
 */
public record ReadOptions(
    @Nullable String format,
    @Nullable Boolean header,
    @Nullable String delimiter,
    @Nullable List<String> missing,
    @Nullable Boolean defaultMissing,
    @Nullable String encoding,
    @Nullable String decimal,
    @Nullable String dateOrder,
    @Nullable Integer skipRows,
    @Nullable String totals,
    @Nullable String types) {
  /** The options that are set, as the query parameters of an upload. */
  public Map<String, String> toMap() {
    Map<String, String> options = new LinkedHashMap<>();
    ApiJson.mapper()
        .valueToTree(this)
        .forEachEntry(
            (name, value) -> {
              if (value.isValueNode() && !value.isNull()) {
                options.put(name, value.asString());
              }
            });
    if (missing != null && !missing.isEmpty()) {
      // The space keeps 9 and 0 from becoming 9,0.
      options.put("missing", String.join(", ", missing));
    }
    return options;
  }

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.format = format;
    builder.header = header;
    builder.delimiter = delimiter;
    builder.missing = missing;
    builder.defaultMissing = defaultMissing;
    builder.encoding = encoding;
    builder.decimal = decimal;
    builder.dateOrder = dateOrder;
    builder.skipRows = skipRows;
    builder.totals = totals;
    builder.types = types;
    return builder;
  }

  /** Builds a {@link ReadOptions}; what is left unset takes its default. */
  public static final class Builder {
    private @Nullable String format;
    private @Nullable Boolean header;
    private @Nullable String delimiter;
    private @Nullable List<String> missing;
    private @Nullable Boolean defaultMissing;
    private @Nullable String encoding;
    private @Nullable String decimal;
    private @Nullable String dateOrder;
    private @Nullable Integer skipRows;
    private @Nullable String totals;
    private @Nullable String types;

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

    public Builder defaultMissing(@Nullable Boolean defaultMissing) {
      this.defaultMissing = defaultMissing;
      return this;
    }

    public Builder encoding(@Nullable String encoding) {
      this.encoding = encoding;
      return this;
    }

    public Builder decimal(@Nullable String decimal) {
      this.decimal = decimal;
      return this;
    }

    public Builder dateOrder(@Nullable String dateOrder) {
      this.dateOrder = dateOrder;
      return this;
    }

    public Builder skipRows(@Nullable Integer skipRows) {
      this.skipRows = skipRows;
      return this;
    }

    public Builder totals(@Nullable String totals) {
      this.totals = totals;
      return this;
    }

    public Builder types(@Nullable String types) {
      this.types = types;
      return this;
    }

    public ReadOptions build() {
      return new ReadOptions(
          format,
          header,
          delimiter,
          missing,
          defaultMissing,
          encoding,
          decimal,
          dateOrder,
          skipRows,
          totals,
          types);
    }
  }
}
