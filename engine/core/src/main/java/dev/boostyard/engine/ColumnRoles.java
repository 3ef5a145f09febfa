package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each column is for. Columns with a role are never features; by default all others are. */
public final class ColumnRoles {
  private final Map<String, List<String>> columnsByRole;

  private ColumnRoles(Map<String, List<String>> columnsByRole) {
    this.columnsByRole = columnsByRole;
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Predict this column from all others. */
  public static ColumnRoles withLabel(String column) {
    return builder().label(column).build();
  }

  /** The label columns; none where there are label bounds. */
  public List<String> label() {
    return columns("label");
  }

  public Optional<String> labelLowerBound() {
    return column("label_lower_bound");
  }

  public Optional<String> labelUpperBound() {
    return column("label_upper_bound");
  }

  public boolean hasLabelBounds() {
    return labelLowerBound().isPresent();
  }

  public Optional<String> weight() {
    return column("weight");
  }

  public List<String> baseMargin() {
    return columns("base_margin");
  }

  public Optional<String> qid() {
    return column("qid");
  }

  public Optional<String> validationGroup() {
    return column("validation_group");
  }

  public Optional<String> foldTime() {
    return column("fold_time");
  }

  public Optional<String> foldColumn() {
    return column("fold_column");
  }

  /** The columns that only decide which rows are held out. */
  public List<String> splitColumns() {
    return Stream.of(validationGroup(), foldTime(), foldColumn())
        .flatMap(Optional::stream)
        .toList();
  }

  /** The features in order; empty for all columns that have no role and are not ignored. */
  public List<String> features() {
    return columns("features");
  }

  public List<String> ignore() {
    return columns("ignore");
  }

  public List<String> categorical() {
    return columns("categorical");
  }

  private List<String> columns(String role) {
    return columnsByRole.getOrDefault(role, List.of());
  }

  private Optional<String> column(String role) {
    return columns(role).stream().findFirst();
  }

  @Override
  public String toString() {
    return new TreeMap<>(columnsByRole).toString();
  }

  /** Collects roles. A null column or an empty list leaves a role unset. */
  public static final class Builder {
    private final Map<String, List<String>> columnsByRole = new LinkedHashMap<>();

    private Builder() {}

    /** What to predict. Several columns train one tree per column and round. */
    public Builder label(String... columns) {
      return label(List.of(columns));
    }

    public Builder label(List<String> columns) {
      return set("label", columns);
    }

    /** The target of {@code survival:aft}, in place of a label. */
    public Builder labelBounds(@Nullable String lower, @Nullable String upper) {
      return set("label_lower_bound", lower).set("label_upper_bound", upper);
    }

    /** Sample weights. When ranking, the rows of a query must all have the query's weight. */
    public Builder weight(@Nullable String column) {
      return set("weight", column);
    }

    /** The margin to start from in place of the intercept, one column per output. */
    public Builder baseMargin(String... columns) {
      return baseMargin(List.of(columns));
    }

    public Builder baseMargin(List<String> columns) {
      return set("base_margin", columns);
    }

    /** The query that a row belongs to. A query's rows may stand anywhere. */
    public Builder qid(@Nullable String column) {
      return set("qid", column);
    }

    /** Rows with one value here are held out together, in the validation set or in a fold. */
    public Builder validationGroup(@Nullable String column) {
      return set("validation_group", column);
    }

    /** Makes folds go forward in this column: each is scored by a model of the rows before it. */
    public Builder foldTime(@Nullable String column) {
      return set("fold_time", column);
    }

    /** Makes a fold of each value of this column. */
    public Builder foldColumn(@Nullable String column) {
      return set("fold_column", column);
    }

    /** Only these features, in this order. */
    public Builder features(List<String> columns) {
      return set("features", columns);
    }

    public Builder ignore(List<String> columns) {
      return set("ignore", columns);
    }

    /** Columns to read as categories although they look like numbers. */
    public Builder categorical(List<String> columns) {
      return set("categorical", columns);
    }

    private Builder set(String role, @Nullable String column) {
      return set(role, column == null ? List.of() : List.of(column));
    }

    private Builder set(String role, List<String> columns) {
      columnsByRole.put(role, List.copyOf(columns));
      columnsByRole.values().removeIf(List::isEmpty);
      return this;
    }

    /**
     * Checks the roles against each other.
     *
     * @throws InvalidInputException without a target, or if a column has two roles
     */
    public ColumnRoles build() {
      var roles = new ColumnRoles(Map.copyOf(columnsByRole));
      if (roles.labelLowerBound().isPresent() != roles.labelUpperBound().isPresent()) {
        throw COLUMN.error("label_lower_bound and label_upper_bound go together; name both");
      }
      if (roles.label().isEmpty() != roles.hasLabelBounds()) {
        throw COLUMN.errorIn(
            "label", "name the target: either label, or label_lower_bound and label_upper_bound");
      }
      Map<String, String> roleByColumn = new HashMap<>();
      columnsByRole.forEach(
          (role, columns) -> {
            for (String column : columns) {
              String other = overlaps(role) ? null : roleByColumn.put(column, role);
              if (other != null) {
                throw COLUMN.errorIn(
                    role,
                    "column '%s' is named twice, in %s and in %s".formatted(column, other, role));
              }
            }
          });
      Set<String> ignored = Set.copyOf(roles.ignore());
      for (String column : roles.features()) {
        if (ignored.contains(column) || roles.validationGroup().equals(Optional.of(column))) {
          throw COLUMN.error(
              "column '%s' is in features, but is ignored or the validation_group"
                  .formatted(column));
        }
      }
      return roles;
    }

    /** Roles that may name a column which has another, such as equal bounds for exact times. */
    private static boolean overlaps(String role) {
      return List.of("categorical", "ignore", "validation_group", "label_upper_bound")
          .contains(role);
    }
  }
}
