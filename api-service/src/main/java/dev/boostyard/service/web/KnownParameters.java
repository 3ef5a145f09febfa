package dev.boostyard.service.web;

import dev.boostyard.engine.Spelling;
import dev.boostyard.service.errors.ApiException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/** Refuses a query parameter that its route would ignore: a misspelt read option misreads data. */
final class KnownParameters implements HandlerInterceptor {
  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    // OPTIONS asks about the other methods, whose parameters its own handler lacks.
    if (handler instanceof HandlerMethod route
        && !request.getParameterMap().isEmpty()
        && !request.getMethod().equals("OPTIONS")) {
      List<String> known =
          Arrays.stream(route.getMethod().getParameters())
              .flatMap(KnownParameters::namesOf)
              .toList();
      for (String name : request.getParameterMap().keySet()) {
        if (!known.contains(name)) {
          throw ApiException.invalid(
              "there is no query parameter '%s' here%s", name, Spelling.hint(name, known));
        }
      }
    }
    return true;
  }

  private static Stream<String> namesOf(Parameter parameter) {
    if (parameter.isAnnotationPresent(QueryRecord.class)) {
      return Arrays.stream(parameter.getType().getRecordComponents())
          .map(field -> StrictJson.jsonName(field.getName()));
    }
    return parameter.isAnnotationPresent(RequestParam.class)
        ? Stream.of(parameter.getName())
        : Stream.empty();
  }
}
