package dev.boostyard.tabular;

import java.util.List;
import java.util.stream.IntStream;

/** One column of predictions. */
record OutputColumn(String name, Type type) {
  enum Type {
    /** Copied from the input. */
    TEXT,
    /** Text with few different values. */
    LABEL,
    FLOAT,
    INTEGER
  }

  /** One column of floats, or several with their numbers. */
  static List<OutputColumn> numbered(String name, int count) {
    return IntStream.range(0, count)
        .mapToObj(k -> new OutputColumn(count == 1 ? name : name + "_" + k, Type.FLOAT))
        .toList();
  }
}
