package dev.boostyard.service.web;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Reads a request that did not come as JSON by the rules, and with the errors, of one that did. */
public final class Requests {
  private static final JsonMapper JSON = StrictJson.mapper();

  private Requests() {}

  public static <T extends Record> T of(Map<String, @Nullable Object> fields, Class<T> type) {
    try {
      T request = JSON.convertValue(fields, type);
      StrictJson.requireFields(request, "");
      return request;
    } catch (JacksonException e) {
      throw ApiException.invalid("%s", StrictJson.explain(e).detail());
    }
  }
}
