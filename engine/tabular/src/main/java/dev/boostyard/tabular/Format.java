package dev.boostyard.tabular;

import java.util.Locale;

/** The forms of data that can be read. */
enum Format {
  CSV,
  LIBSVM,
  PARQUET,
  /** No file, but the rows of a request. */
  JSON;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
