package dev.boostyard.store.models;

import java.util.Arrays;
import java.util.stream.Collectors;

/** The order of a list: by one of its keys, and either way. */
public record Ordering<K extends Enum<K>>(K key, boolean ascending) {
  /** Sorts by each of these columns in turn. */
  String by(String... columns) {
    return Arrays.stream(columns)
        .map(column -> column + (ascending ? " asc" : " desc") + " nulls last")
        .collect(Collectors.joining(", "));
  }
}
