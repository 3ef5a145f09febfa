package dev.boostyard.engine.internal.matrix;

import java.util.List;
import java.util.Map;

/**
 * A model's features. It stays small for a million sparse ones.
 *
 * @param names empty if the features have none; they are then called {@code f0}, {@code f1}, …
 * @param dictionaries the categorical features, by position
 */
public record FeatureSet(int count, List<String> names, Map<Integer, Dictionary> dictionaries) {
  public FeatureSet {
    names = List.copyOf(names);
    dictionaries = Map.copyOf(dictionaries);
  }

  public static FeatureSet unnamed(int count) {
    return new FeatureSet(count, List.of(), Map.of());
  }

  public String name(int feature) {
    return names.isEmpty() ? "f" + feature : names.get(feature);
  }

  public boolean isCategorical(int feature) {
    return !dictionaries.isEmpty() && dictionaries.containsKey(feature);
  }
}
