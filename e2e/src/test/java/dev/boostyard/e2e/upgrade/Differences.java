package dev.boostyard.e2e.upgrade;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Compares JSON as an old client would: objects may gain fields, and nothing else may change. */
final class Differences {
  private Differences() {}

  /** A line for each value that has changed or gone, which starts with {@code place}. */
  static List<String> between(String place, JsonNode released, JsonNode current) {
    List<String> found = new ArrayList<>();
    if (released.isObject() && current.isObject()) {
      released.forEachEntry(
          (name, value) -> found.addAll(between(place + "." + name, value, current.path(name))));
    } else if (released.isArray() && current.isArray() && released.size() == current.size()) {
      for (int i = 0; i < released.size(); i++) {
        found.addAll(between(place + "[" + i + "]", released.get(i), current.get(i)));
      }
    } else if (!released.equals(current)) {
      found.add(
          "%s was %s, and is %s"
              .formatted(place, released, current.isMissingNode() ? "gone" : current));
    }
    return found;
  }
}
