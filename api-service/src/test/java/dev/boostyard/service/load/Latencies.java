package dev.boostyard.service.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Times of one kind, gathered from many threads. */
final class Latencies {
  private final String name;
  private final Queue<Long> nanos = new ConcurrentLinkedQueue<>();

  Latencies(String name) {
    this.name = name;
  }

  void addSince(long startNanos) {
    nanos.add(System.nanoTime() - startNanos);
  }

  void clear() {
    nanos.clear();
  }

  /** A row of a Markdown table: the count, then the median, p99 and maximum in milliseconds. */
  String row() {
    long[] sorted = nanos.stream().mapToLong(time -> time).sorted().toArray();
    assertThat(sorted).as(name).isNotEmpty();
    return "| %s | %d | %.1f | %.1f | %.1f |"
        .formatted(
            name, sorted.length, millis(sorted, 0.5), millis(sorted, 0.99), millis(sorted, 1));
  }

  private static double millis(long[] sorted, double quantile) {
    return sorted[(int) Math.ceil(quantile * sorted.length) - 1] / 1e6;
  }
}
