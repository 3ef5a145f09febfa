package dev.boostyard.tabular.internal.blocks;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Parses batches on several threads and hands them on in order, holding only a few at a time. */
public final class OrderedTasks implements AutoCloseable {
  /** A batch takes memory for each of its columns, so few of a very wide table are held. */
  private static final int PENDING_COLUMNS = 200_000;

  private final int threads;
  private final int mostPending;
  private final ExecutorService pool;
  private final Deque<Future<ParsedBlock>> pending = new ArrayDeque<>();
  private final Consumer<ParsedBlock> consumer;

  /** The consumer runs on the thread that submits. */
  public OrderedTasks(int threads, int columns, Consumer<ParsedBlock> consumer) {
    mostPending = Math.clamp(PENDING_COLUMNS / columns, 2, 2 * threads);
    this.threads = threads;
    this.consumer = consumer;
    pool =
        Executors.newFixedThreadPool(
            threads, Thread.ofPlatform().name("boostyard-reader-", 1).daemon().factory());
  }

  public static CancellationException interrupted() {
    return new CancellationException("reading was interrupted");
  }

  public int threads() {
    return threads;
  }

  public void submit(Callable<ParsedBlock> task) throws IOException {
    if (pending.size() >= mostPending) {
      handOnFirst();
    }
    pending.add(pool.submit(task));
  }

  public void finish() throws IOException {
    while (!pending.isEmpty()) {
      handOnFirst();
    }
  }

  private void handOnFirst() throws IOException {
    try {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      consumer.accept(pending.remove().get());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw interrupted();
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case IOException cause -> throw cause;
        case RuntimeException cause -> throw cause;
        case Error cause -> throw cause;
        case null, default -> throw new IllegalStateException(e);
      }
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
    pool.close();
  }
}
