package dev.boostyard.tabular;

import java.util.Locale;

/** The kinds of file that can be read. */
enum Format {
  CSV,
  LIBSVM,
  PARQUET;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
