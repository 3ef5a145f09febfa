package dev.boostyard.engine.internal.support;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadPoolTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 7})
  void evenRangesCoverEveryRowOnceAndKeepToTheirLimit(int count) {
    try (var threads = new ThreadPool(count)) {
      for (int rows : new int[] {0, 1, 1_023, 1_025, 8_192, 8_193, 100_000}) {
        var visits = new AtomicIntegerArray(rows);
        var longest = new AtomicInteger();

        threads.forEvenRanges(
            rows,
            8_192,
            (from, to, _) -> {
              longest.accumulateAndGet(to - from, Math::max);
              IntStream.range(from, to).forEach(visits::incrementAndGet);
            });

        assertThat(IntStream.range(0, rows).filter(row -> visits.get(row) != 1)).isEmpty();
        assertThat(longest.get())
            .isLessThanOrEqualTo(Math.clamp(Math.ceilDiv(rows, count), 1_024, 8_192));
      }
    }
  }

  @Test
  void aThreadThatIsHeldUpLeavesItsShareToTheOthers() {
    var others = new CountDownLatch(9);
    try (var threads = new ThreadPool(2)) {
      threads.forShares(
          10,
          (task, _) -> {
            if (task == 0) {
              assertThatCode(() -> assertThat(others.await(1, MINUTES)).isTrue())
                  .doesNotThrowAnyException();
            } else {
              others.countDown();
            }
          });
    }
  }

  @Test
  void theLowestFailureIsThrownThoughALaterShareFailedFirst() {
    var laterFailed = new CountDownLatch(1);
    try (var threads = new ThreadPool(2)) {
      ThreadPool.Task task =
          (index, _) -> {
            if (index == 0) {
              assertThatCode(laterFailed::await).doesNotThrowAnyException();
            } else if (index == 5) {
              laterFailed.countDown();
            }
            if (index >= 4) {
              throw new IllegalStateException("task " + index);
            }
          };

      assertThatThrownBy(() -> threads.forShares(10, task)).hasMessage("task 4");
    }
  }
}
