package dev.boostyard.service.admission;

import com.google.common.base.Throwables;
import dev.boostyard.service.errors.ApiException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.util.unit.DataSize;

/**
 * Holds the budgets of memory and the limits of each team, and opens each request's {@link Work}.
 */
@Component
public class Admission {
  /** More would only take turns on the processors, at the cost of ordinary requests. */
  private static final int HEAVY_AT_ONCE = 12;

  private static final int BODIES_AT_ONCE = 64;

  /** What a scan, a preview or a batch holds of very wide or very long rows. */
  private static final long READING_BYTES = 192 << 20;

  /** No team can have this name. */
  private static final String AGENTS = "(agents)";

  private final MemoryBudget work;
  private final MemoryBudget bodies;
  private final Duration clientTimeout;
  private final Map<String, TeamLimits> teams = new ConcurrentHashMap<>();
  private final Counter refusals;

  Admission(
      @Value("${boostyard.work-memory:}") @Nullable DataSize workMemory,
      @Value("${boostyard.client-timeout}") Duration clientTimeout,
      MeterRegistry meters) {
    long capacity =
        workMemory == null ? Runtime.getRuntime().maxMemory() / 2 : workMemory.toBytes();
    work = new MemoryBudget(capacity, HEAVY_AT_ONCE);
    bodies = new MemoryBudget(capacity / 4, BODIES_AT_ONCE);
    this.clientTimeout = clientTimeout;
    Gauge.builder("boostyard.work.memory", work, MemoryBudget::held)
        .baseUnit("bytes")
        .register(meters);
    refusals = meters.counter("boostyard.requests.shed");
    addCarrierThreads();
  }

  /**
   * Java never takes a processor from a virtual thread. With a carrier thread for each processor,
   * two requests that parse JSON would stop all else, health checks and heartbeats included. With
   * more carriers than busy requests, the operating system shares the processors out.
   */
  private static void addCarrierThreads() {
    var scheduler = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
    int processors = Runtime.getRuntime().availableProcessors();
    scheduler.setParallelism(
        Math.max(scheduler.getParallelism(), processors + HEAVY_AT_ONCE + 2 * TeamLimits.TURNS));
  }

  /** Waits for one of the team's turns, or refuses with 503. */
  public Work open(String team, BooleanSupplier clientHasLeft) {
    TeamLimits limits = teams.computeIfAbsent(team, _ -> new TeamLimits());
    if (!limits.open().tryAcquire()) {
      throw busy("the team has %d requests open".formatted(TeamLimits.OPEN));
    }
    var opened = new Work(this, limits, work.claim(team), bodies.claim(team), clientHasLeft);
    try {
      opened.takeTurn();
      return opened;
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /** How many of a team's requests wait for a turn. */
  public int waitingForTurn(String team) {
    TeamLimits limits = teams.get(team);
    return limits == null ? 0 : limits.turns().getQueueLength();
  }

  /** Runs work that no client waits for, once there is room, on a platform thread made for it. */
  public <T> T inBackground(String team, long bytes, Callable<T> task) throws Exception {
    LowPriority.forThisThread();
    return holding(team, bytes, task);
  }

  /**
   * Runs the reading of a model that an agent has sent. Agents count as a team of their own and
   * claim no more than is kept for one, so that no team's requests hold up the end of a job.
   */
  public <T> T forAgent(long bytes, Supplier<T> task) {
    try {
      return holding(AGENTS, Math.min(bytes, work.capacity() / 3), task::get);
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  private <T> T holding(String team, long bytes, Callable<T> task) throws Exception {
    MemoryBudget.Claim claim = work.claim(team);
    try {
      while (!claim.growTo(bytes, Duration.ofHours(1), () -> false)) {
        Thread.sleep(ApiException.RETRY_AFTER);
      }
      return task.call();
    } finally {
      claim.shrinkTo(0);
    }
  }

  /** What one reading of a dataset claims. It fits in the third that is kept for idle teams. */
  public long readingBytes() {
    return Math.min(READING_BYTES, work.capacity() * 3 / 10);
  }

  /** How long a client may send or take nothing while the service waits for it. */
  public Duration clientTimeout() {
    return clientTimeout;
  }

  long capacity() {
    return work.capacity();
  }

  /** Counts a refusal for lack of room. */
  public ApiException busy(String why) {
    refusals.increment();
    return ApiException.busy(why);
  }
}
