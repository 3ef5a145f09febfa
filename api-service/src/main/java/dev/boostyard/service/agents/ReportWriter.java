package dev.boostyard.service.agents;

import com.google.common.base.Suppliers;
import dev.boostyard.service.errors.Failures;
import dev.boostyard.service.support.Routine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Stores the reports of all this replica's agents in shared transactions, so that more agents make
 * larger commits and not more of them. A shared transaction waits for no lock. An agent that it has
 * to leave out gets a transaction of its own, where it holds up no other.
 */
@Component
class ReportWriter extends Routine {
  private static final Logger LOG = LoggerFactory.getLogger(ReportWriter.class);
  private static final long MOST_BYTES = 4 << 20;

  /** Reports gather for this many times as long as the last commit took. */
  private static final int REST_PER_WORK = 5;

  private static final Duration LONGEST_REST = Duration.ofMillis(100);

  /** The answer is empty for news that was left out. */
  private record Request(Supplier<Leases.News> news, CompletableFuture<Optional<Long>> stored) {}

  private final BlockingDeque<Request> requests = new LinkedBlockingDeque<>();
  private final Semaphore urgent = new Semaphore(0);
  private final Leases leases;
  private final Sessions sessions;
  private Duration rest = Duration.ZERO;

  ReportWriter(Leases leases, Sessions sessions) {
    super("writer of reports");
    this.leases = leases;
    this.sessions = sessions;
  }

  /**
   * Returns the number of the agent's last stored report.
   *
   * @param latest is called once, as late as can be, and perhaps on another thread
   */
  long store(Supplier<Leases.News> latest) {
    var request = new Request(Suppliers.memoize(latest::get), new CompletableFuture<>());
    requests.add(request);
    return request
        .stored()
        .join()
        .orElseGet(() -> sessions.inTurn(() -> leases.store(request.news().get())));
  }

  /** Ends the rest between two commits, for a report that a user or a gang is waiting for. */
  void hurry() {
    urgent.release();
  }

  @Override
  protected void runOnce() {
    long start = System.nanoTime();
    List<Request> group = new ArrayList<>();
    long bytes = 0;
    for (Request next; bytes < MOST_BYTES && (next = requests.poll()) != null; ) {
      group.add(next);
      bytes += next.news().get().reports().stream().mapToLong(Inbox::weight).sum();
    }
    if (!group.isEmpty()) {
      write(group);
    }
    long nanos = bytes < MOST_BYTES ? REST_PER_WORK * (System.nanoTime() - start) : 0;
    rest = Duration.ofNanos(Math.min(nanos, LONGEST_REST.toNanos()));
  }

  private void write(List<Request> group) {
    try {
      Map<UUID, Long> stored =
          leases.storeFree(group.stream().map(request -> request.news().get()).toList());
      for (Request request : group) {
        request
            .stored()
            .complete(Optional.ofNullable(stored.get(request.news().get().stream().id())));
      }
    } catch (RuntimeException e) {
      if (Failures.isDatabaseAway(e)) {
        group.forEach(request -> request.stored().completeExceptionally(e));
      } else {
        LOG.error("Reports could not be stored together, and are tried by agent", e);
        group.forEach(request -> request.stored().complete(Optional.empty()));
      }
    }
  }

  @Override
  protected void pause() throws InterruptedException {
    boolean _ = urgent.tryAcquire(rest.toNanos(), TimeUnit.NANOSECONDS);
    urgent.drainPermits();
    Request first = requests.poll(LONGEST_REST.toMillis(), TimeUnit.MILLISECONDS);
    if (first != null) {
      requests.addFirst(first);
    }
  }
}
