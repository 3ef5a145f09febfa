package dev.boostyard.engine.internal.model;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.data.CategorySpellings;
import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.Signature.Headerless;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The signature that a model file keeps, and the one that its rows are read by. */
public final class ModelSignatures {
  /** The attribute of XGBoost's scikit-learn wrappers. */
  public static final String SCIKIT_LEARN = "scikit_learn";

  /** Before XGBoost 2.0, the wrappers kept their arguments there. */
  private static final Pattern WRAPPERS_MISSING =
      Pattern.compile("\"missing\": (-?\\d+(\\.\\d+)?)[,}]");

  private ModelSignatures() {}

  /** What is kept of the signature of all the columns that training has read. */
  public static Signature toKeep(Signature read, FeatureSet features, ColumnRoles roles) {
    Signature kept = read.select(ModelHeader.inputNames(features, roles.baseMargin()));
    List<String> labels =
        Stream.of(
                roles.label().stream(),
                roles.labelLowerBound().stream(),
                roles.labelUpperBound().stream())
            .flatMap(names -> names)
            .distinct()
            .toList();
    boolean hasMarks = kept.inputs().values().stream().anyMatch(input -> input.decimal() != null);
    return new Signature(
        kept.inputs(),
        kept.missing(),
        // Typed data has nulls of its own. There the option only saves categories, which toReadBy
        // sees.
        kept.defaultMissing() || kept.delimiter() == null,
        hasMarks ? kept.delimiter() : null,
        read.headerless() == null ? null : new Headerless(read.headerless().columns(), labels));
  }

  /** What the file records, and what its features, classes and attributes show besides. */
  public static Signature toReadBy(ModelHeader header) {
    FeatureSet features = header.features();
    Signature recorded = requireNonNullElse(header.signature(), Signature.EMPTY);
    Map<String, Input> inputs = new LinkedHashMap<>();
    ModelHeader.inputNames(features, header.baseMarginColumns())
        .forEach(name -> inputs.put(name, Input.UNKNOWN));
    inputs.putAll(recorded.inputs());
    features
        .dictionaries()
        .forEach(
            (feature, dictionary) -> {
              if (dictionary.kind() != Dictionary.Kind.BARE_CODES) {
                inputs.replace(features.name(feature), Input.CATEGORY);
              }
            });
    // To a model that knows NA as North America, it is no spelling of missing.
    boolean knowsUsualWord =
        Stream.concat(
                header.classLabels().stream(),
                features.dictionaries().values().stream().flatMap(each -> each.names().stream()))
            .anyMatch(name -> Signature.USUAL_MISSING.contains(name.toLowerCase(Locale.ROOT)));
    Matcher marker = WRAPPERS_MISSING.matcher(header.attributes().getOrDefault(SCIKIT_LEARN, ""));
    List<String> markers =
        marker.find() ? List.of(CategorySpellings.plain(marker.group(1))) : List.of();
    return recorded.withInputs(inputs).withMissing(markers, !knowsUsualWord);
  }
}
