package dev.boostyard.store;

import jakarta.persistence.AttributeConverter;
import jakarta.persistence.Converter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A set of team names or of "key=value" labels. None holds a comma, so they share one column. */
public record NameSet(Set<String> all) {
  public static final NameSet NONE = new NameSet(Set.of());

  /** Among teams, stands for every team. */
  public static final String ANY_TEAM = "*";

  public NameSet {
    all = Set.copyOf(all);
  }

  public static NameSet of(String... words) {
    return new NameSet(Set.of(words));
  }

  public static NameSet ofLabels(Map<String, String> labels) {
    return new NameSet(
        labels.entrySet().stream()
            .map(label -> label.getKey() + "=" + label.getValue())
            .collect(Collectors.toSet()));
  }

  public static NameSet parse(String column) {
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
  public static class AsColumn implements AttributeConverter<NameSet, String> {
    @Override
    public String convertToDatabaseColumn(NameSet words) {
      return words.toString();
    }

    @Override
    public NameSet convertToEntityAttribute(String column) {
      return parse(column);
    }
  }
}
