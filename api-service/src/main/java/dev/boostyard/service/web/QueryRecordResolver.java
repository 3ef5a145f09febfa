package dev.boostyard.service.web;

import dev.boostyard.service.errors.ApiException;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Fills a {@link QueryRecord} by the rules, and with the errors, of a JSON body. */
final class QueryRecordResolver implements HandlerMethodArgumentResolver {
  private final JsonMapper json;

  QueryRecordResolver(JsonMapper json) {
    this.json = json;
  }

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return parameter.hasParameterAnnotation(QueryRecord.class);
  }

  @Override
  public Object resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest request,
      @Nullable WebDataBinderFactory binders) {
    Map<String, Object> values = new HashMap<>();
    for (RecordComponent field : parameter.getParameterType().getRecordComponents()) {
      String name = StrictJson.jsonName(field.getName());
      String[] given = request.getParameterValues(name);
      if (given != null) {
        boolean isText = field.getType() == String.class || field.getType() == List.class;
        if (!isText && given[0].strip().equals("null")) { // Jackson would take it for no value.
          throw ApiException.invalid("%s is 'null'; leave it out, or give a value", name);
        }
        // It would also take a number for a time, and empty text for none.
        if (field.getType() == Instant.class && !given[0].contains("T")) {
          throw ApiException.invalid("%s must be a time such as 2030-01-31T12:00:00Z", name)
              .about(name);
        }
        values.put(
            name, field.getType() == List.class || given.length > 1 ? List.of(given) : given[0]);
      }
    }
    try {
      return json.convertValue(values, parameter.getParameterType());
    } catch (JacksonException e) {
      throw ApiException.invalid("%s", StrictJson.explain(e).detail());
    }
  }
}
