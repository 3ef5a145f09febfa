package dev.boostyard.agent.code;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Ends code that passes a limit. It measures, since control groups and disk quotas need privileges
 * that an agent should not have.
 */
final class LimitWatch implements AutoCloseable {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);

  /** A slow measurement is made less often, so that it takes a tenth of a core at most. */
  private static final int PAUSE_PER_WORK = 9;

  private final Supervised process;
  private final List<Limit> limits;
  private final List<Thread> watchers;
  private final AtomicReference<@Nullable CodeFailure> excess = new AtomicReference<>();

  /** Each limit has a thread, so that a walk over many files does not delay the others. */
  LimitWatch(Supervised process, List<Limit> limits) {
    this.process = process;
    this.limits = limits;
    watchers =
        limits.stream()
            .map(limit -> Thread.ofPlatform().daemon().name("code-limit").start(() -> watch(limit)))
            .toList();
  }

  private void watch(Limit limit) {
    try {
      while (true) {
        long start = System.nanoTime();
        Optional<CodeFailure> failure = limit.check();
        if (failure.isPresent()) {
          excess.compareAndSet(null, failure.get());
          process.stop();
          return;
        }
        Duration rest = Duration.ofNanos(System.nanoTime() - start).multipliedBy(PAUSE_PER_WORK);
        Thread.sleep(Collections.max(List.of(SHORTEST_PAUSE, rest)));
      }
    } catch (InterruptedException _) {
      // The code has ended.
    }
  }

  /** For code that has ended: the limit that it passed, or that what it has left passes. */
  Optional<CodeFailure> finish() {
    return Optional.ofNullable(excess.get())
        .or(() -> limits.stream().flatMap(limit -> limit.check().stream()).findFirst());
  }

  @Override
  public void close() {
    watchers.forEach(Thread::interrupt);
  }
}
