package dev.boostyard.engine.data;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;

import dev.boostyard.engine.Spelling;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table.
 *
 * @param fields the named columns, in order
 * @param sparseWidth how many sparse features there are, or 0 for a dense table. In a sparse table
 *     they are the only features, and the named columns hold labels, weights and the like.
 * @param signature what the columns mean: as a reader found it or, in a schema to read, as it is
 *     expected. Null for bare numbers and categories.
 * @param indexColumns those that their writer declared an index, which are features only if named
 */
public record Schema(
    List<Field> fields, int sparseWidth, @Nullable Signature signature, Set<String> indexColumns) {
  public Schema {
    indexColumns = Set.copyOf(indexColumns);
    fields = List.copyOf(fields);
    Set<String> seen = new HashSet<>();
    for (Field field : fields) {
      if (!seen.add(field.name())) {
        throw COLUMN.error("two columns are named '%s'; rename one".formatted(field.name()));
      }
    }
  }

  public Schema(List<Field> fields, int sparseWidth) {
    this(fields, sparseWidth, null, Set.of());
  }

  public static Schema dense(List<Field> fields) {
    return new Schema(fields, 0);
  }

  public Schema withSignature(@Nullable Signature replacement) {
    return new Schema(fields, sparseWidth, replacement, indexColumns);
  }

  public boolean isSparse() {
    return sparseWidth > 0;
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /**
   * The position of a column that must exist.
   *
   * @param role what the column is wanted as, for the error: "label", "feature", …
   */
  public int require(String name, String role) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equals(name)) {
        return i;
      }
    }
    throw COLUMN.errorIn(
        role,
        "%s column '%s' is not in the data%s".formatted(role, name, Spelling.hint(name, names())));
  }
}
