package dev.boostyard.tabular.internal.io;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.InvalidInputException;

/** The most that the readers take, set well above real use. */
public final class Limits {
  public static final long DEFAULT_BYTES = 1L << 40;
  public static final int COLUMNS = 100_000;
  public static final int FIELD_CHARACTERS = 1 << 20;
  public static final int ROW_BYTES = 32 << 20;
  public static final int SPARSE_FEATURES = 1 << 26;

  /** Of predictions as CSV. It leaves room for the contributions of 2^20 hashed features. */
  public static final int OUTPUT_COLUMNS = 1_200_000;

  public static final int OUTPUT_NAME_CHARACTERS = 32 << 20;

  public static final String FIELD_TOO_LONG =
      "a field is longer than the limit of %d characters; is a closing quote missing?"
          .formatted(FIELD_CHARACTERS);
  public static final String ROW_TOO_LONG =
      "a row is longer than the limit of %d MiB; is a closing quote missing?"
          .formatted(ROW_BYTES >> 20);

  private Limits() {}

  public static InvalidInputException tooLarge(String file, long maxBytes) {
    return DATA.error(
        "%s takes the data past the limit of %d bytes after decompression"
            .formatted(file, maxBytes));
  }

  public static void checkColumns(String file, int columns) {
    if (columns > COLUMNS) {
      throw DATA.error(
          "%s has more columns than the limit of %d; save wide, sparse data as LIBSVM"
              .formatted(file, COLUMNS));
    }
  }
}
