package dev.boostyard.service.web;

import dev.boostyard.service.errors.ApiException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Bounds every text, list and map of a request, before any check of what it means. */
public final class RequestSizes {
  /** Of a request for predictions, or one message of a gRPC upload. */
  public static final int ROWS_BYTES = 16 << 20;

  /** Of any other request. A job's spec is stored, and read again for each look at the job. */
  public static final int DOCUMENT_BYTES = 4 << 20;

  private static final int TEXT_CHARACTERS = 16_384;
  private static final int PARAMETER_NAME_CHARACTERS = 200;
  private static final int ENTRIES = 1_024;

  /** As many as a dataset has columns. */
  private static final int COLUMNS = 100_000;

  private static final Set<String> COLUMN_LISTS =
      Set.of("data.features", "data.ignore", "data.categorical", "data.label");

  private RequestSizes() {}

  /** Checks one field, but not the records within it. */
  static void check(@Nullable Object value, String path) {
    // Rows are bounded by their bytes, and code by a limit of its own.
    if (path.equals("rows") || path.startsWith("code.")) {
      return;
    }
    switch (value) {
      case String text -> requireAtMost(TEXT_CHARACTERS, text.length(), "characters", path);
      case List<?> list -> {
        requireAtMost(
            COLUMN_LISTS.contains(path) ? COLUMNS : ENTRIES, list.size(), "entries", path);
        list.forEach(item -> check(item, "an entry of " + path));
      }
      case Map<?, ?> map -> {
        requireAtMost(ENTRIES, map.size(), "entries", path);
        // The engine bounds the values of parameters, each by its own domain.
        boolean isParameters = path.equals("params");
        map.forEach(
            (key, entry) -> {
              requireAtMost(
                  isParameters ? PARAMETER_NAME_CHARACTERS : TEXT_CHARACTERS,
                  String.valueOf(key).length(),
                  "characters",
                  "a name in " + path);
              if (!isParameters) {
                check(entry, "a value in " + path);
              }
            });
      }
      case null, default -> {}
    }
  }

  private static void requireAtMost(int most, int count, String unit, String what) {
    if (count > most) {
      throw ApiException.invalid("%s has %d %s, and may have %d", what, count, unit, most);
    }
  }
}
