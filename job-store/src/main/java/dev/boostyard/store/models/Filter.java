package dev.boostyard.store.models;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The conditions of a list's query, with their values in order. */
final class Filter {
  private final List<String> conditions = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();

  /** As a search sees text. PostgreSQL takes no NUL, and H2 folds case by the JVM's locale. */
  static String searchable(String text) {
    return text.toLowerCase(Locale.ROOT).replace('\0', '\uFFFD');
  }

  void add(String condition, Object... parameters) {
    conditions.add("(" + condition + ")");
    values.addAll(List.of(parameters));
  }

  /** {@code select} ends before its where clause. */
  JdbcClient.StatementSpec query(
      JdbcClient sql, String select, String order, long offset, int limit) {
    return sql.sql(
            "%s where %s order by %s limit ? offset ?"
                .formatted(select, String.join(" and ", conditions), order))
        .params(values)
        .params(limit, offset);
  }
}
