package dev.boostyard.engine.internal.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A fixed set of threads for short parallel loops.
 *
 * <p>A tree needs dozens of loops of under a millisecond, and waking a parked thread takes a tenth
 * of that, so threads spin briefly before they park. The calling thread takes tasks too, and never
 * waits for a helper that has not started. One thread calls at a time, and loops do not nest.
 */
public final class ThreadPool implements AutoCloseable {
  private static final long SPIN_NANOS = 100_000;

  /** One step of a loop. No two steps run at once with the same {@code worker}. */
  public interface Task {
    void run(int index, int worker);
  }

  /** One range of a loop over rows. */
  public interface RangeTask {
    void run(int from, int to, int worker);
  }

  private final List<Thread> helpers = new ArrayList<>();
  private volatile @Nullable Loop current;
  private volatile boolean closed;

  public ThreadPool(int threads) {
    for (int i = 1; i < threads; i++) {
      int worker = i;
      helpers.add(
          Thread.ofPlatform().name("boostyard-worker-" + i).daemon().start(() -> help(worker)));
    }
  }

  /** How many threads work, the caller included. */
  public int count() {
    return helpers.size() + 1;
  }

  /** Runs tasks 0 to {@code tasks - 1}. If some fail, rethrows the failure of the lowest. */
  public void forEach(int tasks, Task task) {
    if (tasks == 1 || helpers.isEmpty()) {
      for (int index = 0; index < tasks; index++) {
        task.run(index, 0);
      }
      return;
    }
    var loop = new Loop(tasks, task);
    current = loop;
    for (int helper = 0; helper < Math.min(tasks, helpers.size()); helper++) {
      LockSupport.unpark(helpers.get(helper));
    }
    loop.work(0);
    for (long start = System.nanoTime(); loop.unfinished.get() > 0; ) {
      pause(start);
    }
    current = null;
    loop.rethrow();
  }

  /** Covers 0 to {@code size - 1} in ranges of at most {@code rangeSize}. */
  public void forRanges(int size, int rangeSize, RangeTask task) {
    forEach(
        Math.ceilDiv(size, rangeSize),
        (index, worker) -> {
          int from = index * rangeSize;
          task.run(from, from + Math.min(rangeSize, size - from), worker);
        });
  }

  private void help(int worker) {
    long idleSince = System.nanoTime();
    while (!closed) {
      Loop loop = current;
      if (loop != null && loop.next.get() < loop.tasks) {
        loop.work(worker);
        idleSince = System.nanoTime();
      } else {
        pause(idleSince);
      }
    }
  }

  private static void pause(long since) {
    if (System.nanoTime() - since < SPIN_NANOS) {
      Thread.onSpinWait();
    } else {
      LockSupport.park();
    }
  }

  @Override
  public void close() {
    closed = true;
    helpers.forEach(LockSupport::unpark);
    try {
      for (Thread helper : helpers) {
        helper.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt(); // The helpers still end, just unobserved.
    }
  }

  private record Failure(int index, Throwable cause) {}

  private static final class Loop {
    final int tasks;
    final Task task;
    final Thread caller = Thread.currentThread();
    final AtomicInteger next = new AtomicInteger();
    final AtomicInteger unfinished;
    final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();

    Loop(int tasks, Task task) {
      this.tasks = tasks;
      this.task = task;
      this.unfinished = new AtomicInteger(tasks);
    }

    void work(int worker) {
      for (int index = next.getAndIncrement(); index < tasks; index = next.getAndIncrement()) {
        try {
          Failure earlier = failure.get();
          if (earlier == null || earlier.index > index) {
            task.run(index, worker);
          }
        } catch (RuntimeException | Error e) {
          var mine = new Failure(index, e);
          failure.updateAndGet(other -> other != null && other.index < mine.index ? other : mine);
        }
        if (unfinished.decrementAndGet() == 0 && worker != 0) {
          LockSupport.unpark(caller);
        }
      }
    }

    void rethrow() {
      Failure first = failure.get();
      if (first == null) {
        return;
      }
      if (first.cause instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) first.cause;
    }
  }
}
