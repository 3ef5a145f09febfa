package dev.boostyard.store;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Converter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A set of team names or of "key=value" labels. None holds a comma, so they share one column. */
public record Words(Set<String> all) {
  public static final Words NONE = new Words(Set.of());

  /** Among teams, stands for every team. */
  public static final String ANY_TEAM = "*";

  public Words {
    all = Set.copyOf(all);
  }

  public static Words of(String... words) {
    return new Words(Set.of(words));
  }

  public static Words ofLabels(Map<String, String> labels) {
    return new Words(
        labels.entrySet().stream()
            .map(label -> label.getKey() + "=" + label.getValue())
            .collect(Collectors.toSet()));
  }

  static Words parse(String column) {
    return column.isEmpty() ? NONE : of(column.split(",", -1));
  }

  public Map<String, String> toLabels() {
    Map<String, String> labels = new TreeMap<>();
    all.stream().map(label -> label.split("=", 2)).forEach(pair -> labels.put(pair[0], pair[1]));
    return labels;
  }

  public boolean includesTeam(String team) {
    return all.contains(ANY_TEAM) || all.contains(team);
  }

  public List<String> sorted() {
    return all.stream().sorted().toList();
  }

  @Override
  public String toString() {
    return String.join(",", sorted());
  }

  /** For JPA. */
  @Converter(autoApply = true)
  public static class AsColumn implements AttributeConverter<Words, String> {
    @Override
    public String convertToDatabaseColumn(Words words) {
      return words.toString();
    }

    @Override
    public Words convertToEntityAttribute(String column) {
      return parse(column);
    }
  }
}
