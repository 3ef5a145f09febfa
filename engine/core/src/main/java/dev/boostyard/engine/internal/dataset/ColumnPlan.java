package dev.boostyard.engine.internal.dataset;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.data.ColumnType.CATEGORICAL;
import static dev.boostyard.engine.data.ColumnType.NUMERIC;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.ModelHeader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which columns of a dataset training reads, and as what.
 *
 * @param features the dense features, in the model's order
 * @param others the columns that have a role
 */
public record ColumnPlan(List<Field> features, List<Field> others, int sparseWidth) {

  /**
   * Checks the roles against the data. Planning again on {@link #schema} changes nothing.
   *
   * @param hasClasses whether the labels name classes, which are then given back as they are spelt
   */
  public static ColumnPlan of(
      ColumnRoles roles, Schema data, @Nullable ModelHeader continued, boolean hasClasses) {
    Signature found = requireNonNullElse(data.signature(), Signature.EMPTY);
    var types = new Types(data, Set.copyOf(roles.categorical()));
    Map<String, Field> others = new LinkedHashMap<>();
    for (String name : roles.label()) {
      ColumnType type = types.of(name, "label");
      boolean isFlag = found.input(name).kind() == ValueKind.BOOLEAN && roles.label().size() == 1;
      others.put(name, new Field(name, isFlag && hasClasses ? CATEGORICAL : type));
    }
    roles.labelLowerBound().ifPresent(n -> others.put(n, types.numeric(n, "label_lower_bound")));
    roles.labelUpperBound().ifPresent(n -> others.put(n, types.numeric(n, "label_upper_bound")));
    roles.weight().ifPresent(name -> others.put(name, types.numeric(name, "weight")));
    roles.baseMargin().forEach(name -> others.put(name, types.numeric(name, "base_margin")));
    roles.qid().ifPresent(name -> others.put(name, types.id(name, "qid")));
    roles.validationGroup().ifPresent(n -> others.putIfAbsent(n, types.id(n, "validation_group")));

    roles.foldTime().ifPresent(name -> others.put(name, types.numeric(name, "fold_time")));
    roles.foldColumn().ifPresent(name -> others.put(name, types.id(name, "fold_column")));

    List<Field> features = List.of();
    if (data.isSparse()) {
      checkSparse(roles, continued);
    } else {
      Set<String> excluded = new HashSet<>(others.keySet());
      excluded.addAll(unwantedIndex(roles, data, continued));
      features = denseFeatures(roles, data, types, excluded);
      if (continued != null) {
        features = featuresOf(continued.features(), features, data);
      }
    }
    return new ColumnPlan(features, List.copyOf(others.values()), data.sparseWidth());
  }

  /** Refuses names that only a reader of the whole file can miss: they are not read. */
  public static void checkUnreadColumns(ColumnRoles roles, Schema file) {
    roles.ignore().forEach(name -> file.require(name, "ignored"));
    roles.categorical().forEach(name -> file.require(name, "categorical"));
  }

  /** The features, then the rest. */
  public Schema schema() {
    List<Field> fields = new ArrayList<>(features);
    fields.addAll(others);
    return new Schema(fields, sparseWidth);
  }

  /** The features before their categories are known. */
  public FeatureSet featureNames() {
    return sparseWidth > 0
        ? FeatureSet.unnamed(sparseWidth)
        : new FeatureSet(features.size(), features.stream().map(Field::name).toList(), Map.of());
  }

  private static void checkSparse(ColumnRoles roles, @Nullable ModelHeader continued) {
    if (!roles.features().isEmpty()) {
      throw COLUMN.error("features cannot be chosen in sparse data; leave them out");
    }
    if (continued != null && !continued.features().names().isEmpty()) {
      throw COLUMN.error("the model to continue has named features, which sparse data lacks");
    }
  }

  /** An index is a feature only where the job, or the model that it continues, names it as one. */
  private static Set<String> unwantedIndex(
      ColumnRoles roles, Schema data, @Nullable ModelHeader continued) {
    Set<String> unwanted = new HashSet<>(data.indexColumns());
    roles.features().forEach(unwanted::remove);
    if (continued != null) {
      continued.features().names().forEach(unwanted::remove);
    }
    return unwanted;
  }

  private static List<Field> denseFeatures(
      ColumnRoles roles, Schema data, Types types, Set<String> noFeatures) {
    Set<String> excluded = new HashSet<>(noFeatures);
    excluded.addAll(roles.ignore());
    List<String> names = roles.features().isEmpty() ? data.names() : roles.features();
    List<Field> features =
        names.stream()
            .filter(name -> !excluded.contains(name))
            .map(name -> new Field(name, types.of(name, "feature")))
            .toList();
    if (features.isEmpty()) {
      throw COLUMN.error("no column is left to be a feature; the data has " + data.names());
    }
    return features;
  }

  /**
   * A model fixes its features. They are found by name; without names as {@code f0}, {@code f1}, …
   * or else by position.
   */
  private static List<Field> featuresOf(FeatureSet model, List<Field> offered, Schema data) {
    if (model.names().isEmpty() && offered.size() != model.count()) {
      throw COLUMN.error(
          "the model to continue has %s unnamed features, but the data has %s"
              .formatted(model.count(), offered.size()));
    }
    Set<String> available = new HashSet<>(offered.stream().map(Field::name).toList());
    boolean byPosition =
        model.names().isEmpty()
            && !IntStream.range(0, model.count())
                .mapToObj(model::name)
                .allMatch(available::contains);
    List<Field> features = new ArrayList<>();
    for (int feature = 0; feature < model.count(); feature++) {
      String name = byPosition ? offered.get(feature).name() : model.name(feature);
      if (!available.contains(name)) {
        data.require(name, "the model's feature");
        throw COLUMN.error(
            "column '%s' is a feature of the model to continue, so it must stay one"
                .formatted(name));
      }
      Dictionary dictionary = model.dictionaries().get(feature);
      boolean named = dictionary != null && dictionary.kind() != Dictionary.Kind.BARE_CODES;
      features.add(new Field(name, named ? CATEGORICAL : NUMERIC));
    }
    return features;
  }

  private static final class Types {
    private final Schema data;
    private final Map<String, ColumnType> byName = new HashMap<>();

    Types(Schema data, Set<String> categorical) {
      this.data = data;
      for (Field field : data.fields()) {
        byName.put(field.name(), categorical.contains(field.name()) ? CATEGORICAL : field.type());
      }
    }

    ColumnType of(String name, String role) {
      ColumnType type = byName.get(name);
      return type != null ? type : data.fields().get(data.require(name, role)).type();
    }

    Field numeric(String name, String role) {
      if (of(name, role) != NUMERIC) {
        throw COLUMN.error(
            "%s column '%s' must hold numbers, but holds text".formatted(role, name));
      }
      return Field.numeric(name);
    }

    /** Ids are read as text, since a float would merge large ones. */
    Field id(String name, String role) {
      data.require(name, role);
      return Field.categorical(name);
    }
  }
}
