package dev.boostyard.service.web;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.Page;
import dev.boostyard.store.TeamEntity;
import dev.boostyard.store.TeamRepository;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;

/**
 * Which part of a list is wanted.
 *
 * @param pageSize how many items, up to 1000; 100 by default
 * @param pageToken the next_page_token of the part before
 */
public record PageRequest(@Nullable Integer pageSize, @Nullable String pageToken) {
  private static final int DEFAULT_SIZE = 100;
  private static final int MAX_SIZE = 1000;

  /** The service adds to the names of some agents. */
  private static final Pattern NAME = Pattern.compile("[\\w.:@-]{1,100}");

  /** How many rows to fetch: one more than the page holds, to learn whether another follows. */
  public Limit limit() {
    return Limit.of(size() + 1);
  }

  /** The ordinal of the last row of the page before. */
  public long ordinalOr(long onFirstPage) {
    try {
      return pageToken == null || pageToken.isEmpty() ? onFirstPage : Long.parseLong(pageToken);
    } catch (NumberFormatException _) {
      throw badToken();
    }
  }

  /** The name in the last row of the page before, or "". */
  public String lastName() {
    if (pageToken != null && !pageToken.isEmpty() && !NAME.matcher(pageToken).matches()) {
      throw badToken();
    }
    return requireNonNullElse(pageToken, "");
  }

  /** Makes the page from rows fetched with {@link #limit}. */
  public <R, T> Page<T> page(List<R> rows, Function<R, Object> token, Function<R, T> item) {
    return new Page<>(
        rows.stream().limit(size()).map(item).toList(),
        rows.size() > size() ? token.apply(rows.get(size() - 1)).toString() : null);
  }

  public <R extends TeamEntity, T> Page<T> newestFirst(
      TeamRepository<R> rows, String team, Function<R, T> item) {
    return page(
        rows.findByTeamAndOrdinalLessThanOrderByOrdinalDesc(
            team, ordinalOr(Long.MAX_VALUE), limit()),
        TeamEntity::ordinal,
        item);
  }

  private int size() {
    int size = requireNonNullElse(pageSize, DEFAULT_SIZE);
    if (size < 1 || size > MAX_SIZE) {
      throw ApiException.invalid("page_size is %d; choose from 1 to %d", size, MAX_SIZE);
    }
    return size;
  }

  private ApiException badToken() {
    return ApiException.invalid("page_token '%s' is not a next_page_token of this list", pageToken);
  }
}
