package dev.boostyard.service.scheduler;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.boostyard.service.agents.Agents;
import dev.boostyard.service.jobs.Change;
import dev.boostyard.service.jobs.JobLedger;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.ClusterQueries;
import dev.boostyard.store.ClusterQueries.QueuedJob;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Places gangs as soon as something changes, and watches the deadlines in between. */
@Component
class Scheduler implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);

  private static final Duration TICK = Duration.ofMillis(500);

  private final ClusterQueries cluster;
  private final Agents agents;
  private final JobLedger ledger;
  private final Watchdog watchdog;
  private final TransactionTemplate transaction;
  private final Wakeups.Subscription changes;
  private final Thread thread = Thread.ofPlatform().name("scheduler").daemon().unstarted(this::run);
  private volatile boolean running;

  Scheduler(
      ClusterQueries cluster,
      Agents agents,
      JobLedger ledger,
      Watchdog watchdog,
      Wakeups wakeups,
      TransactionTemplate transaction) {
    this.cluster = cluster;
    this.agents = agents;
    this.ledger = ledger;
    this.watchdog = watchdog;
    this.changes = wakeups.subscribe(new Wakeups.QueueChanged());
    this.transaction = transaction;
  }

  /** Before the servers listen, and after they have stopped. */
  @Override
  public int getPhase() {
    return 0;
  }

  @Override
  public void start() {
    cluster.forgetConnections();
    watchdog.check();
    running = true;
    thread.start();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public void stop() {
    // Never interrupted: an interrupt during I/O would close H2's file.
    running = false;
    changes.nudge();
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(5));
  }

  private void run() {
    boolean failing = false;
    try (changes) {
      while (running) {
        try {
          watchdog.check();
          placeGangs();
          failing = false;
        } catch (RuntimeException e) {
          if (!failing) {
            LOG.error("Scheduling failed, and is tried again until it works", e);
          }
          failing = true;
        }
        changes.await(TICK);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void placeGangs() {
    if (cluster.queue().isEmpty()) {
      return;
    }
    transaction.executeWithoutResult(
        _ -> {
          cluster.lockScheduler();
          List<Placement.Host> hosts =
              agents.connected().stream()
                  .map(
                      agent ->
                          new Placement.Host(
                              agent.name(), agent.capacity(), agent.used(), agent.overcommitsCpu()))
                  .toList();
          List<QueuedJob> queue = cluster.queue();
          Map<UUID, Change> plan = Placement.plan(queue, hosts);
          for (QueuedJob job : queue) {
            Change change = requireNonNull(plan.get(job.id()));
            if (!(change instanceof Change.Waiting waiting
                && waiting.reason().equals(job.reason()))) {
              ledger.apply(job.id(), change);
            }
          }
        });
  }
}
