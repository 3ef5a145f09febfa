package dev.boostyard.agent;

import dev.boostyard.protocol.v1.Report;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Numbers the agent's reports, and keeps each until the service has stored it. */
final class Outbox {
  private final NavigableMap<Long, Report> unacknowledged = new TreeMap<>();
  private long lastSequence;

  synchronized void add(Report.Builder report) {
    lastSequence++;
    report.setSequence(lastSequence).setTimeMillis(System.currentTimeMillis());
    unacknowledged.put(lastSequence, report.build());
    notifyAll();
  }

  synchronized void acknowledge(long sequence) {
    unacknowledged.headMap(sequence, true).clear();
    notifyAll();
  }

  /** Up to {@code limit} reports that follow {@code sequence}, waiting a while for the first. */
  synchronized List<Report> after(long sequence, int limit, Duration patience)
      throws InterruptedException {
    await(() -> unacknowledged.higherKey(sequence) != null, patience);
    return unacknowledged.tailMap(sequence, false).values().stream().limit(limit).toList();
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
