package dev.boostyard.e2e.upgrade;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** All that an upgrade may change in a recorded answer, other than by adding fields. */
final class Promises {
  private Promises() {}

  /** The part of the answer at {@code path} that must stay. */
  static JsonNode in(JsonNode answer, String path, String daskDataset) {
    JsonNode promised = answer.deepCopy();
    if (path.equals("/datasets")) {
      for (JsonNode dataset : promised.path("items")) {
        dropDerived(dataset, dataset.required("id").asString().equals(daskDataset));
      }
    } else if (path.matches("/datasets/[^/]+(/description)?")) {
      dropDerived(promised, path.contains(daskDataset));
    } else if (path.equals("/datasets/" + daskDataset + "/preview")) {
      promised.required("rows").forEach(row -> spellAsDuration((ArrayNode) row, 4));
    } else if (path.endsWith("/predict")) {
      // Their wording is for people.
      ((ObjectNode) promised).remove("warnings");
    }
    return promised;
  }

  /** The released build showed the bare count of microseconds. */
  private static void spellAsDuration(ArrayNode row, int column) {
    long micros = Long.parseLong(row.get(column).asString());
    row.set(column, Duration.of(micros, ChronoUnit.MICROS).toString());
  }

  /**
   * Notes are derived from the source, by whichever build reads it. That build may also read the
   * Dask file's date strings as numbers, and its durations in another unit.
   */
  private static void dropDerived(JsonNode dataset, boolean isFromDask) {
    ((ObjectNode) dataset).remove("notes");
    if (isFromDask) {
      for (JsonNode column : dataset.required("columns")) {
        ((ObjectNode) column).remove(List.of("type", "min", "max"));
        if (column.required("name").asString().equals("day")) {
          // These are the range of a categorical column.
          ((ObjectNode) column).remove(List.of("distinct_count", "top_categories"));
        }
      }
    }
  }
}
