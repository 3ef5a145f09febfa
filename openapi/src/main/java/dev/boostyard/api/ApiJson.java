package dev.boostyard.api;

import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** The JSON form of the API's records. */
public final class ApiJson {
  private static final JsonMapper MAPPER = configure(JsonMapper.builder()).build();

  private ApiJson() {}

  /** Names are in snake_case. Unknown fields are skipped, so that old clients read new services. */
  public static JsonMapper mapper() {
    return MAPPER;
  }

  /** Applies the settings of {@link #mapper} to a mapper that needs more. */
  public static JsonMapper.Builder configure(JsonMapper.Builder builder) {
    return builder
        .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
        .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);
  }
}
