package dev.boostyard.engine.internal.format;

import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.Input.DateOrder;
import dev.boostyard.engine.data.Input.DecimalMark;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.Signature.Headerless;
import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.ModelHeader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A signature in a model file. Inputs go by position, so that renaming features in XGBoost keeps
 * them right. docs/development.md lists the fields.
 */
final class SignatureFormat {
  private SignatureFormat() {}

  static Map<String, Object> write(Signature signature, ModelHeader header) {
    Map<String, Object> fields = new HashMap<>();
    fields.put("features", write(signature, header.features().names()));
    fields.put("base_margins", write(signature, header.baseMarginColumns()));
    fields.put("missing", signature.missing());
    fields.put("default_missing", signature.defaultMissing());
    if (signature.delimiter() != null) {
      fields.put("delimiter", signature.delimiter().toString());
    }
    if (signature.headerless() instanceof Headerless(int columns, List<String> labels)) {
      fields.put("headerless", Map.of("columns", columns, "labels", labels));
    }
    return fields;
  }

  private static List<Map<String, Object>> write(Signature signature, List<String> columns) {
    return columns.stream().map(signature::input).map(SignatureFormat::write).toList();
  }

  private static Map<String, Object> write(Input input) {
    Map<String, Object> fields = new HashMap<>(Map.of("kind", input.kind().id()));
    if (input.decimal() != null) {
      fields.put("decimal", input.decimal().id());
    }
    if (input.dateOrder() != null) {
      fields.put("date_order", input.dateOrder().id());
    }
    if (input.takesBooleans()) {
      fields.put("takes_booleans", true);
    }
    return fields;
  }

  static Signature read(Section signature, FeatureSet features, List<String> baseMarginColumns) {
    Map<String, Input> inputs = new LinkedHashMap<>();
    read(signature, "features", features.count(), features::name, inputs);
    read(signature, "base_margins", baseMarginColumns.size(), baseMarginColumns::get, inputs);
    String delimiter = signature.has("delimiter") ? signature.text("delimiter") : null;
    if (delimiter != null && delimiter.length() != 1) {
      throw signature.error("delimiter", "is not one character");
    }
    Section headerless = signature.has("headerless") ? signature.section("headerless") : null;
    return new Signature(
        inputs,
        signature.texts("missing"),
        signature.integer("default_missing", 0, 1) == 1,
        delimiter == null ? null : delimiter.charAt(0),
        headerless == null
            ? null
            : new Headerless(
                headerless.integer("columns", 1, Integer.MAX_VALUE), headerless.texts("labels")));
  }

  private static void read(
      Section signature,
      String key,
      int count,
      IntFunction<String> names,
      Map<String, Input> inputs) {
    List<Section> sections = signature.sections(key);
    signature.requireLength(key, sections.size(), sections.isEmpty() ? Section.ANY : count);
    for (int i = 0; i < sections.size(); i++) {
      Section input = sections.get(i);
      inputs.put(
          names.apply(i),
          new Input(
              choice(input, "kind", ValueKind.values()),
              input.has("decimal") ? choice(input, "decimal", DecimalMark.values()) : null,
              input.has("date_order") ? choice(input, "date_order", DateOrder.values()) : null,
              input.integer("takes_booleans", 0, 1, 0) == 1));
    }
  }

  private static <T extends Enum<T>> T choice(Section input, String key, T[] choices) {
    String text = input.text(key);
    return Stream.of(choices)
        .filter(choice -> choice.name().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                input.error(
                    key, "is %s, which this release does not know".formatted(Section.quote(text))));
  }
}
