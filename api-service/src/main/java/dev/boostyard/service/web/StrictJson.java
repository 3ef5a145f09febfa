package dev.boostyard.service.web;

import com.google.common.base.CaseFormat;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.GridAxis;
import dev.boostyard.api.Problem;
import dev.boostyard.api.RegistryUpdate;
import dev.boostyard.api.VersionRequest;
import dev.boostyard.engine.Spelling;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.errors.Problems;
import java.lang.reflect.AnnotatedType;
import java.time.Instant;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/** Reads requests so that no mistake passes silently, and says where each one is. */
public final class StrictJson {

  private static final int MAX_DEPTH = 32;

  private StrictJson() {}

  static JsonMapper mapper() {
    JsonFactory limited =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();
    JsonMapper.Builder builder = ApiJson.configure(JsonMapper.builder(limited));
    RowsDeserializer.REQUESTS.forEach(type -> builder.addMixIn(type, RowsDeserializer.MixIn.class));
    return builder
        .addMixIn(GridAxis.class, RowsDeserializer.ValuesMixIn.class)
        .addMixIn(RegistryUpdate.class, TextDeserializer.NotesMixIn.class)
        .addMixIn(VersionRequest.class, TextDeserializer.NotesMixIn.class)
        .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
        .build();
  }

  static String jsonName(String javaName) {
    return CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, javaName);
  }

  static boolean isNullable(AnnotatedType type) {
    return type.isAnnotationPresent(Nullable.class);
  }

  public static Problem explain(JacksonException failure) {
    if (NestedExceptionUtils.getMostSpecificCause(failure) instanceof StreamConstraintsException) {
      return Problems.ofStatus(
          413,
          "a JSON request may nest %d deep, with %d digits in a number and %d characters in a name"
              .formatted(
                  MAX_DEPTH,
                  StreamReadConstraints.DEFAULT_MAX_NUM_LEN,
                  StreamReadConstraints.DEFAULT_MAX_NAME_LEN));
    }
    String path = pathOf(failure);
    var refusal =
        new ApiException(
            ErrorCode.INVALID_REQUEST,
            switch (failure) {
              case UnrecognizedPropertyException unknown ->
                  "there is no field '%s'%s"
                      .formatted(
                          path,
                          Spelling.hint(
                              unknown.getPropertyName(),
                              unknown.getKnownPropertyIds().stream()
                                  .map(Object::toString)
                                  .toList()));
              case MismatchedInputException mismatch ->
                  "%s must be %s".formatted(path, describe(mismatch.getTargetType()));
              case InputCoercionException _ -> path + " is out of range";
              default ->
                  "the body is not valid JSON: "
                      + failure.getOriginalMessage()
                      + (failure.getLocation() == null
                          ? ""
                          : " (line %d, column %d)"
                              .formatted(
                                  failure.getLocation().getLineNr(),
                                  failure.getLocation().getColumnNr()));
            });
    return (failure.getPath().isEmpty() ? refusal : refusal.about(path)).problem();
  }

  private static String pathOf(JacksonException failure) {
    String path =
        failure.getPath().stream()
            .map(
                step ->
                    step.getPropertyName() == null
                        ? "[" + step.getIndex() + "]"
                        : "." + step.getPropertyName())
            .collect(Collectors.joining());
    return path.isEmpty() ? "the body" : path.substring(1);
  }

  private static String describe(@Nullable Class<?> type) {
    if (type != null && type.isEnum()) {
      return "one of " + ApiJson.mapper().writeValueAsString(type.getEnumConstants());
    }
    if (type == Integer.class) {
      return "a whole number";
    }
    if (type == Double.class) {
      return "a number";
    }
    if (type == Boolean.class) {
      return "true or false";
    }
    if (type == Instant.class) {
      return "a time such as 2030-01-31T12:00:00Z";
    }
    if (type == String.class) {
      return "a string, in quotes";
    }
    return type != null && Collection.class.isAssignableFrom(type) ? "a list" : "one JSON object";
  }
}
