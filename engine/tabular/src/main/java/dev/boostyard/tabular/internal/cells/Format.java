package dev.boostyard.tabular.internal.cells;

import java.util.Locale;

/** The forms of data that can be read. */
public enum Format {
  CSV,
  LIBSVM,
  PARQUET,
  /** No file, but the rows of a request. */
  JSON;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
