package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.InvalidInputException;

/** The most that the readers take, set well above real use. */
final class Limits {
  static final long DEFAULT_BYTES = 1L << 40;
  static final int COLUMNS = 100_000;
  static final int FIELD_CHARACTERS = 1 << 20;
  static final int ROW_BYTES = 32 << 20;
  static final int SPARSE_FEATURES = 1 << 26;

  static final String FIELD_TOO_LONG =
      "a field is longer than the limit of %d characters; is a closing quote missing?"
          .formatted(FIELD_CHARACTERS);
  static final String ROW_TOO_LONG =
      "a row is longer than the limit of %d MiB; is a closing quote missing?"
          .formatted(ROW_BYTES >> 20);

  private Limits() {}

  static InvalidInputException tooLarge(String file, long maxBytes) {
    return DATA.error(
        "%s takes the data past the limit of %d bytes after decompression"
            .formatted(file, maxBytes));
  }

  static void checkColumns(String file, int columns) {
    if (columns > COLUMNS) {
      throw DATA.error(
          "%s has more columns than the limit of %d; save wide, sparse data as LIBSVM"
              .formatted(file, COLUMNS));
    }
  }
}
