package dev.boostyard.service.support;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Wakes the threads that wait for a change in the database. It carries no news, only "look again".
 * Waiters also look now and then unbidden, since another replica's changes are not heard here.
 */
@Component
public class Wakeups {
  /** What can be waited for. */
  public sealed interface Topic {}

  /** A job's status or log has changed. */
  public record JobChanged(UUID job) implements Topic {}

  /** What an agent should run has changed. */
  public record AssignmentsChanged(String agent) implements Topic {}

  /** A job was queued, or there is more room. */
  public record QueueChanged() implements Topic {}

  private final Map<Topic, Set<Subscription>> subscriptions = new ConcurrentHashMap<>();
  private volatile boolean stopping;

  /** Subscribe first and read after, so that no change falls between the two. */
  public Subscription subscribe(Topic topic) {
    Subscription subscription = new Subscription(topic);
    subscriptions.compute(
        topic,
        (_, present) -> {
          Set<Subscription> all = present == null ? ConcurrentHashMap.newKeySet() : present;
          all.add(subscription);
          return all;
        });
    return subscription;
  }

  public void afterCommit(Topic topic) {
    Transactions.afterCommit(
        () -> subscriptions.getOrDefault(topic, Set.of()).forEach(Subscription::signal));
  }

  /** One thread's interest in a topic. */
  public final class Subscription implements AutoCloseable {
    private final Topic topic;
    private final Semaphore wakeups = new Semaphore(0);
    private final AtomicBoolean changed = new AtomicBoolean();

    private Subscription(Topic topic) {
      this.topic = topic;
    }

    /** Tells this subscriber alone that the topic has changed. */
    public void signal() {
      changed.set(true);
      nudge();
    }

    /** Ends the wait for a reason of the subscriber's own. */
    public void nudge() {
      wakeups.release();
    }

    /**
     * Waits for a change or a nudge, and says whether the topic has changed since the last call.
     */
    public boolean await(Duration timeout) throws InterruptedException {
      if (wakeups.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
        wakeups.drainPermits();
      }
      return changed.getAndSet(false);
    }

    @Override
    public void close() {
      subscriptions.computeIfPresent(
          topic,
          (_, all) -> {
            all.remove(this);
            return all.isEmpty() ? null : all;
          });
    }
  }

  /** Whether the service is stopping, so that long waits should end. */
  public boolean isStopping() {
    return stopping;
  }

  @EventListener(ContextClosedEvent.class)
  void stop() {
    stopping = true;
    subscriptions.values().forEach(all -> all.forEach(Subscription::nudge));
  }
}
