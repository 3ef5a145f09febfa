package dev.boostyard.engine.internal.matrix;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;

import dev.boostyard.engine.data.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Where a dense table holds a model's features.
 *
 * @param positions each feature's column
 * @param takenInOrder whether no name confirms the match
 */
public record FeatureColumns(int[] positions, boolean takenInOrder) {
  private static final Predicate<String> NUMBERED = Pattern.compile("f[0-9]+").asMatchPredicate();

  /**
   * Matches by name. Features without names match the columns {@code f0}, {@code f1}, … or, if no
   * column is named like that, exactly as many columns as there are features, in order.
   *
   * @param reserved columns that have another role
   */
  public static FeatureColumns match(FeatureSet features, Schema schema, List<String> reserved) {
    List<String> names = schema.names();
    if (features.names().isEmpty()) {
      int[] candidates =
          IntStream.range(0, names.size())
              .filter(i -> !reserved.contains(names.get(i)))
              .filter(i -> !schema.indexColumns().contains(names.get(i)))
              .toArray();
      long numbered = IntStream.of(candidates).mapToObj(names::get).filter(NUMBERED).count();
      if (numbered == 0 && candidates.length == features.count()) {
        return new FeatureColumns(candidates, true);
      }
      // One numbered column too many is most likely a label, and could be any of them.
      if (numbered != features.count()) {
        throw COLUMN.error(
            ("the model's %d features have no names, and the data has %d columns; give exactly"
                    + " the features, in the model's order, or name them f0 to f%d")
                .formatted(features.count(), candidates.length, features.count() - 1));
      }
    }
    Map<String, Integer> byName = HashMap.newHashMap(names.size());
    for (int column = 0; column < names.size(); column++) {
      byName.put(names.get(column), column);
    }
    int[] positions = new int[features.count()];
    for (int feature = 0; feature < positions.length; feature++) {
      Integer column = byName.get(features.name(feature));
      positions[feature] =
          column != null ? column : schema.require(features.name(feature), "feature");
    }
    return new FeatureColumns(positions, false);
  }
}
