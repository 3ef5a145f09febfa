package dev.boostyard.agent;

import dev.boostyard.protocol.v1.Report;
import java.time.Duration;
import java.util.Collection;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Numbers the agent's reports, and keeps each until the service has stored it. */
final class Outbox {
  /** Beyond this much, nodes are made to wait rather than their news being dropped. */
  private static final long MOST_BYTES = 32 << 20;

  /** Roughly what a report takes in memory beside its content. */
  private static final long REPORT_OVERHEAD = 256;

  private final NavigableMap<Long, Report> unacknowledged = new TreeMap<>();
  private long lastSequence;
  private long bytes;

  synchronized void add(Report.Builder report) {
    lastSequence++;
    report.setSequence(lastSequence).setTimeMillis(System.currentTimeMillis());
    Report numbered = report.build();
    unacknowledged.put(lastSequence, numbered);
    bytes += weight(numbered);
    notifyAll();
  }

  synchronized void acknowledge(long sequence) {
    Collection<Report> stored = unacknowledged.headMap(sequence, true).values();
    bytes -= stored.stream().mapToLong(Outbox::weight).sum();
    stored.clear();
    notifyAll();
  }

  private static long weight(Report report) {
    return report.getSerializedSize() + REPORT_OVERHEAD;
  }

  synchronized boolean isFull() {
    return bytes >= MOST_BYTES;
  }

  synchronized void awaitRoom() throws InterruptedException {
    while (isFull()) {
      wait();
    }
  }

  /** The report that follows {@code sequence}, waiting a while for one. */
  synchronized @Nullable Report after(long sequence, Duration patience)
      throws InterruptedException {
    await(() -> unacknowledged.higherKey(sequence) != null, patience);
    var next = unacknowledged.higherEntry(sequence);
    return next == null ? null : next.getValue();
  }

  synchronized void awaitEmpty(Duration patience) throws InterruptedException {
    await(unacknowledged::isEmpty, patience);
  }

  private void await(BooleanSupplier condition, Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    for (long left; !condition.getAsBoolean() && (left = deadline - System.nanoTime()) > 0; ) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
  }
}
