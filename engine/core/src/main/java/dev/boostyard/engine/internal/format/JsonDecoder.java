package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;

import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Reads JSON, with XGBoost's departures from it, into a document (see {@link Section}). */
final class JsonDecoder {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(Section.DEEPEST).build())
          .build();

  private JsonDecoder() {}

  static Object decode(byte[] json, HeapBudget budget) {
    try (JsonParser parser =
        FACTORY.createParser(ObjectReadContext.empty(), escapeLoneBackslashes(json))) {
      if (parser.nextToken() == null) {
        throw MODEL.error("the model is empty");
      }
      Object document = read(parser, budget);
      if (parser.nextToken() != null) {
        throw MODEL.error("the model's JSON is followed by more text");
      }
      return document;
    } catch (UnexpectedEndOfInputException e) {
      throw MODEL.error(Section.TRUNCATED, e);
    } catch (JacksonException e) {
      TokenStreamLocation location = e.getLocation();
      String where = location == null ? "" : " at byte " + location.getByteOffset();
      throw MODEL.error("the model is not valid JSON" + where + ": " + e.getOriginalMessage(), e);
    }
  }

  private static Object read(JsonParser parser, HeapBudget budget) {
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Map<String, Object> members = new HashMap<>();
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
          parser.nextToken();
          members.put(budget.keep(key), budget.keep(read(parser, budget)));
        }
        yield members.isEmpty() ? Map.of() : members;
      }
      case START_ARRAY -> {
        var items = new ArrayBuilder(budget);
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(read(parser, budget));
        }
        yield items.build();
      }
      case VALUE_STRING -> parser.getString();
      case VALUE_NUMBER_INT -> Long.valueOf(parser.getLongValue());
      case VALUE_NUMBER_FLOAT -> Float.valueOf(parser.getFloatValue());
      case VALUE_TRUE -> Long.valueOf(1);
      case VALUE_FALSE -> Long.valueOf(0);
      default -> Section.NULL;
    };
  }

  /** XGBoost never escapes a backslash before a "u", as in a name of a domain and its user. */
  private static byte[] escapeLoneBackslashes(byte[] json) {
    var repaired = new ByteArrayOutputStream();
    int copied = 0;
    for (int i = 0; i + 1 < json.length; i++) {
      if (json[i] == '\\' && json[++i] == 'u' && !hasFourHexDigits(json, i + 1)) {
        repaired.write(json, copied, i - copied);
        repaired.write('\\');
        copied = i;
      }
    }
    if (copied == 0) {
      return json;
    }
    repaired.write(json, copied, json.length - copied);
    return repaired.toByteArray();
  }

  private static boolean hasFourHexDigits(byte[] json, int from) {
    int end = from;
    while (end < Math.min(json.length, from + 4) && HexFormat.isHexDigit(json[end])) {
      end++;
    }
    return end == from + 4;
  }
}
