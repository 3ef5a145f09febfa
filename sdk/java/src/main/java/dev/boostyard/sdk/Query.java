package dev.boostyard.sdk;

import dev.boostyard.api.ApiJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Query strings. */
final class Query {
  private Query() {}

  /** The options that are set. A list repeats its name. */
  static List<Map.Entry<String, String>> fieldsOf(Record options) {
    List<Map.Entry<String, String>> parameters = new ArrayList<>();
    JsonNode fields = ApiJson.mapper().valueToTree(options);
    fields.forEachEntry(
        (name, field) ->
            (field.isArray() ? field.valueStream() : Stream.of(field))
                .filter(value -> !value.isNull())
                .forEach(value -> parameters.add(Map.entry(name, value.asString()))));
    return parameters;
  }

  /** Empty if no option is set. */
  static String of(Record options) {
    List<Map.Entry<String, String>> parameters = fieldsOf(options);
    return parameters.isEmpty() ? "" : of(parameters);
  }

  static String of(List<Map.Entry<String, String>> parameters) {
    return parameters.stream()
        .map(parameter -> parameter.getKey() + "=" + Rest.escape(parameter.getValue()))
        .collect(Collectors.joining("&", "?", ""));
  }
}
