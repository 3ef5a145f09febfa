package dev.boostyard.service.support;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * Remembers for a second what the database said. An answer in steady use is fetched again in the
 * background before it is that old, so that no request waits for it.
 */
public final class Recent<K, V> {
  /** Also how long another replica's change may go unnoticed. */
  private static final Duration TRUST = Duration.ofSeconds(1);

  private final Function<K, Optional<V>> database;
  private final LoadingCache<K, Optional<V>> answers;
  private final AtomicLong timesForgotten = new AtomicLong();

  public Recent(Function<K, Optional<V>> database) {
    this.database = database;
    answers =
        Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(TRUST)
            .refreshAfterWrite(TRUST.dividedBy(2))
            .executor(Thread::startVirtualThread)
            .build(this::refresh);
  }

  /** Asks outside the cache's lock, behind which all would wait out a stalled database in turn. */
  public Optional<V> find(K key) {
    Optional<V> known = requireNonNullElse(answers.getIfPresent(key), Optional.empty());
    if (known.isPresent()) {
      return known;
    }
    long forgottenBefore = timesForgotten.get();
    Optional<V> answer = database.apply(key);
    if (answer.isPresent()) {
      answers.put(key, answer);
      if (timesForgotten.get() != forgottenBefore) {
        answers.invalidate(key); // It may have been read just before a change.
      }
    }
    return answer;
  }

  public void forget(K key) {
    answers.invalidate(key);
  }

  public void forgetAll() {
    timesForgotten.incrementAndGet();
    answers.invalidateAll();
  }

  /** After a failure, the next request asks for itself and is told of it. */
  private Optional<V> refresh(K key) {
    try {
      return database.apply(key);
    } catch (RuntimeException _) {
      return Optional.empty();
    }
  }
}
