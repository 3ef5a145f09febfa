package dev.boostyard.service.web;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.Page;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.store.RowSizes;
import dev.boostyard.store.TeamEntity;
import dev.boostyard.store.TeamRepository;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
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

  /** A page ends early once its rows have this much JSON. */
  private static final int MAX_BYTES = 4 << 20;

  /** In memory for each byte of JSON: its text, its objects, and Hibernate's copy of them. */
  private static final int EXPANSION = 16;

  /** Rows are measured a few at first, since measuring reads them. */
  private static final int FIRST_MEASURED = 8;

  /** The service adds to the names of some agents. */
  private static final Pattern NAME = Pattern.compile("[\\w.:@-]{1,100}");

  /** How many rows to fetch: one more than the page holds, to learn whether another follows. */
  public Limit limit() {
    return Limit.of(size() + 1);
  }

  /** This page, or as much of it as {@link #MAX_BYTES} allows, with its memory reserved. */
  public PageRequest fitting(RowSizes.Listing rows) {
    long before = ordinalOr(Long.MAX_VALUE);
    long bytes = 0;
    int count = 0;
    for (int step = FIRST_MEASURED; count < size() && bytes < MAX_BYTES; step *= 4) {
      List<RowSizes.Size> next = rows.before(before, Math.min(step, size() - count));
      for (int i = 0; i < next.size() && bytes < MAX_BYTES; i++, count++) {
        bytes += next.get(i).bytes();
        before = next.get(i).ordinal();
      }
      if (next.size() < step) {
        break;
      }
    }
    Work.current().reserveAtLeast(bytes * EXPANSION);
    return bytes < MAX_BYTES ? this : new PageRequest(count, pageToken);
  }

  /** The same for rows that were fetched with {@link #limit}, and whose sizes are known. */
  public <R> PageRequest fitting(List<R> rows, ToLongFunction<R> sizeOf) {
    long bytes = 0;
    int count = 0;
    while (count < Math.min(size(), rows.size()) && bytes < MAX_BYTES) {
      bytes += sizeOf.applyAsLong(rows.get(count++));
    }
    Work.current().reserveAtLeast(bytes * EXPANSION);
    return bytes < MAX_BYTES ? this : new PageRequest(count, pageToken);
  }

  /** How many rows the pages before held, in a list that is not in the order of its ordinals. */
  public long offset() {
    long offset = ordinalOr(0);
    if (offset < 0 || offset > Integer.MAX_VALUE) {
      throw badToken();
    }
    return offset;
  }

  /** Makes the page from rows fetched with {@link #offset} and {@link #limit}. */
  public <R> Page<R> pageAtOffset(List<R> rows) {
    return page(rows, _ -> offset() + size(), row -> row);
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
