package dev.boostyard.service.web;

import dev.boostyard.service.errors.ApiException;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Refuses a request with a null wherever its record has no {@code @Nullable}, or past {@link
 * RequestSizes}.
 */
final class RequiredFields {
  /**
   * What a type allows.
   *
   * @param content of a list's elements or a map's values
   */
  private record Rule(boolean isNullable, @Nullable Rule content) {
    static Rule of(AnnotatedType type) {
      Rule content = null;
      if (type instanceof AnnotatedParameterizedType container) {
        content = of(List.of(container.getAnnotatedActualTypeArguments()).getLast());
      }
      return new Rule(StrictJson.isNullable(type), content);
    }
  }

  private record Field(String name, Method accessor, Rule rule) {}

  /** Reading a record's annotations takes longer than a prediction. */
  private static final ClassValue<List<Field>> FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Arrays.stream(type.getRecordComponents())
              .map(
                  field ->
                      new Field(
                          StrictJson.jsonName(field.getName()),
                          field.getAccessor(),
                          Rule.of(field.getAnnotatedType())))
              .toList();
        }
      };

  private RequiredFields() {}

  static void check(Record request, String prefix) {
    for (Field field : FIELDS.get(request.getClass())) {
      Object value = ReflectionUtils.invokeMethod(field.accessor(), request);
      RequestSizes.check(value, prefix + field.name());
      check(value, field.rule(), prefix + field.name());
    }
  }

  private static void check(@Nullable Object value, Rule rule, String path) {
    Rule content = rule.content();
    if (value == null && !rule.isNullable()) {
      throw ApiException.invalid("%s needs a value", path).about(path);
    } else if (value instanceof Record nested) {
      check(nested, path + ".");
    } else if (content != null && value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        check(list.get(i), content, path + "[" + i + "]");
      }
    } else if (content != null && !content.isNullable() && value instanceof Map<?, ?> map) {
      map.forEach((key, entry) -> check(entry, content, path + "." + key));
    }
  }
}
