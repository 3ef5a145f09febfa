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

  /** Fewer are not worth handing to another thread. */
  private static final int LEAST_ROWS = 1 << 10;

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
  private long loops;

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
    run(tasks, 1, task);
  }

  /**
   * The same for tasks that each have a part of the rows, in order. A thread starts with the same
   * share of them in every loop, since taking rows from another core's cache is slow.
   */
  public void forShares(int tasks, Task task) {
    run(tasks, count(), task);
  }

  private void run(int tasks, int shares, Task task) {
    if (tasks == 1 || helpers.isEmpty()) {
      for (int index = 0; index < tasks; index++) {
        task.run(index, 0);
      }
      return;
    }
    var loop = new Loop(++loops, tasks, shares, task);
    current = loop;
    for (int helper = 0; helper < Math.min(tasks, helpers.size()); helper++) {
      LockSupport.unpark(helpers.get(helper));
    }
    loop.work(0);
    for (long start = System.nanoTime(); loop.unfinished.get() > 0; ) {
      pause(start, Thread::onSpinWait);
    }
    current = null;
    loop.rethrow();
  }

  /** Covers 0 to {@code size - 1} in ranges of at most {@code rangeSize}. */
  public void forRanges(int size, int rangeSize, RangeTask task) {
    forShares(
        Math.ceilDiv(size, rangeSize),
        (index, worker) -> {
          int from = index * rangeSize;
          task.run(from, from + Math.min(rangeSize, size - from), worker);
        });
  }

  /** Covers the rows in ranges of at most {@code mostRows}, which the threads can share equally. */
  public void forEvenRanges(int rows, int mostRows, RangeTask task) {
    int ranges = Math.ceilDiv(Math.ceilDiv(rows, mostRows), count()) * count();
    forRanges(
        rows,
        Math.clamp(
            Math.ceilDiv(rows, Math.max(1, ranges)), Math.min(mostRows, LEAST_ROWS), mostRows),
        task);
  }

  private void help(int worker) {
    long idleSince = System.nanoTime();
    long finished = 0;
    while (!closed) {
      long latest = workAfter(finished, worker);
      if (latest == finished) {
        pause(idleSince, Thread::yield); // The JIT may have a use for the core.
      } else {
        finished = latest;
        idleSince = System.nanoTime();
      }
    }
  }

  /** Returns the number of the last loop done. Keeping the loop itself would keep its arrays. */
  private long workAfter(long finished, int worker) {
    Loop loop = current;
    if (loop == null || loop.number == finished) {
      return finished;
    }
    loop.work(worker);
    return loop.number;
  }

  private static void pause(long since, Runnable spin) {
    if (System.nanoTime() - since < SPIN_NANOS) {
      spin.run();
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
    final long number;
    final int tasks;
    final Task task;
    final Thread caller = Thread.currentThread();

    /** By share, how many of its tasks have been taken. */
    final AtomicInteger[] taken;

    final AtomicInteger unfinished;
    final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();

    Loop(long number, int tasks, int shares, Task task) {
      this.number = number;
      taken = new AtomicInteger[shares];
      for (int share = 0; share < shares; share++) {
        taken[share] = new AtomicInteger();
      }
      this.tasks = tasks;
      this.task = task;
      this.unfinished = new AtomicInteger(tasks);
    }

    /** A worker takes its own share first, and then what is left of the others. */
    void work(int worker) {
      for (int i = 0; i < taken.length; i++) {
        work(worker, (worker + i) % taken.length);
      }
    }

    private int firstOf(int share) {
      return (int) ((long) tasks * share / taken.length);
    }

    private void work(int worker, int share) {
      int first = firstOf(share);
      int end = firstOf(share + 1);
      AtomicInteger next = taken[share];
      for (int index = first + next.getAndIncrement();
          index < end;
          index = first + next.getAndIncrement()) {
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
