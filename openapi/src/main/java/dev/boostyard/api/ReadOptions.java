package dev.boostyard.api;

import com.google.auto.value.AutoBuilder;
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
    return new AutoBuilder_ReadOptions_Builder();
  }

  public Builder toBuilder() {
    return new AutoBuilder_ReadOptions_Builder(this);
  }

  /** Builds a {@link ReadOptions}; what is left unset takes its default. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder format(@Nullable String format);

    public abstract Builder header(@Nullable Boolean header);

    public abstract Builder delimiter(@Nullable String delimiter);

    public abstract Builder missing(@Nullable List<String> missing);

    public abstract Builder defaultMissing(@Nullable Boolean defaultMissing);

    public abstract Builder encoding(@Nullable String encoding);

    public abstract Builder decimal(@Nullable String decimal);

    public abstract Builder dateOrder(@Nullable String dateOrder);

    public abstract Builder skipRows(@Nullable Integer skipRows);

    public abstract Builder totals(@Nullable String totals);

    public abstract Builder types(@Nullable String types);

    public abstract ReadOptions build();
  }
}
