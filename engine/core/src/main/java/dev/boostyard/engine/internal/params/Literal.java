package dev.boostyard.engine.internal.params;

import dev.boostyard.engine.internal.params.Domain.Unfit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Lists and maps that arrive as text, written as in JSON or Python. */
final class Literal {
  private Literal() {}

  /** The items of a flat list: a collection, or text such as {@code (1,0,-1)} or {@code a,b}. */
  static List<Object> items(Object raw) {
    if (raw instanceof Collection<?> items) {
      if (items.stream().anyMatch(Objects::isNull)) {
        throw new Unfit();
      }
      return List.copyOf(items);
    }
    String inner = raw.toString().replaceAll("^\\s*[\\[(]|[\\])]\\s*$|[\"']", "");
    return inner.isBlank() ? List.of() : Arrays.asList((Object[]) inner.strip().split(","));
  }

  /** Nested lists and maps, whose leaves are strings and numbers. */
  static Object structure(Object raw) {
    if (!(raw instanceof String text)) {
      return raw;
    }
    JsonFactory lenient =
        JsonFactory.builder()
            .enable(
                JsonReadFeature.ALLOW_SINGLE_QUOTES,
                JsonReadFeature.ALLOW_TRAILING_COMMA,
                JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
            .build();
    try (JsonParser parser = lenient.createParser(ObjectReadContext.empty(), text)) {
      parser.nextToken();
      Object value = read(parser);
      if (parser.nextToken() != null) {
        throw new Unfit();
      }
      return value;
    } catch (JacksonException e) {
      throw new Unfit();
    }
  }

  private static Object read(JsonParser parser) {
    return switch (parser.currentToken()) {
      case START_ARRAY -> {
        List<Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser));
        }
        yield items;
      }
      case START_OBJECT -> {
        Map<String, Object> entries = new LinkedHashMap<>();
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
          parser.nextToken();
          entries.put(key, read(parser));
        }
        yield entries;
      }
      case VALUE_STRING -> parser.getString();
      case VALUE_NUMBER_INT -> parser.getNumberValue();
      case null, default -> throw new Unfit();
    };
  }
}
