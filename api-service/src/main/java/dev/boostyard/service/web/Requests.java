package dev.boostyard.service.web;

import dev.boostyard.service.errors.ApiException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.type.LogicalType;

/** Reads a request that did not come as JSON by the rules, and with the errors, of one that did. */
public final class Requests {
  private static final JsonMapper JSON = StrictJson.mapper();

  private Requests() {}

  public static <T extends Record> T of(Map<String, @Nullable Object> fields, Class<T> type) {
    return read(JSON, fields, type);
  }

  /** Takes no number for a string: once parsed, a document's 1.10 would become "1.1". */
  public static <T extends Record> T ofDocument(
      Map<String, @Nullable Object> fields, Class<T> type) {
    JsonMapper json =
        JSON.rebuild()
            .withCoercionConfig(
                LogicalType.Textual,
                text ->
                    text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                        .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                        .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .build();
    return read(json, fields, type);
  }

  private static <T extends Record> T read(
      JsonMapper json, Map<String, @Nullable Object> fields, Class<T> type) {
    try {
      T request = json.convertValue(fields, type);
      RequiredFields.check(request, "");
      return request;
    } catch (JacksonException e) {
      throw ApiException.invalid("%s", StrictJson.explain(e).detail());
    }
  }
}
