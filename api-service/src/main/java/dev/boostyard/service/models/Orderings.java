package dev.boostyard.service.models;

import dev.boostyard.service.errors.ApiException;
import dev.boostyard.store.models.Ordering;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads what a list of models or names is asked to be sorted by. */
public final class Orderings {
  private Orderings() {}

  /**
   * The first of the keys is the default.
   *
   * @param alphabetical the key that ascends unless asked otherwise
   */
  public static <K extends Enum<K>> Ordering<K> of(
      @Nullable String sort, @Nullable String order, K alphabetical) {
    List<K> keys = List.of(alphabetical.getDeclaringClass().getEnumConstants());
    List<String> names = keys.stream().map(key -> key.name().toLowerCase(Locale.ROOT)).toList();
    K key = keys.get(sort == null ? 0 : position("sort", sort, names));
    return new Ordering<>(
        key,
        order == null
            ? key.equals(alphabetical)
            : position("order", order, List.of("asc", "desc")) == 0);
  }

  private static int position(String field, String value, List<String> choices) {
    if (!choices.contains(value)) {
      throw ApiException.invalid(
              "%s is '%s'; choose one of %s", field, value, String.join(", ", choices))
          .about(field);
    }
    return choices.indexOf(value);
  }
}
