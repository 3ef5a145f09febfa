package dev.boostyard.service.web;

import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Reads a string, and refuses the numbers and booleans that Jackson would turn into one. */
final class TextDeserializer extends ValueDeserializer<String> {
  /** Gives the registry's descriptions and tags this reader. */
  interface NotesMixIn {
    @JsonDeserialize(using = TextDeserializer.class)
    String description();

    @JsonDeserialize(contentUsing = TextDeserializer.class)
    Map<String, String> tags();

    @JsonDeserialize(contentUsing = TextDeserializer.class)
    List<String> removeTags();
  }

  @Override
  public String deserialize(JsonParser parser, DeserializationContext context) {
    return parser.hasToken(JsonToken.VALUE_STRING)
        ? parser.getString()
        : context.reportInputMismatch(String.class, "text is a string");
  }
}
