package dev.boostyard.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs the ranks of a gang as threads of the test's JVM. */
public final class Gang {
  private Gang() {}

  /** What one rank does. */
  public interface Rank<T> {
    T run(int rank) throws Exception;
  }

  /** Returns the results in rank order. The first failure interrupts the rest and is rethrown. */
  public static <T> List<T> run(int size, Rank<T> body) {
    try (ExecutorService threads = Executors.newFixedThreadPool(size)) {
      var finished = new ExecutorCompletionService<T>(threads);
      List<Future<T>> results = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        int rank = i;
        results.add(finished.submit(() -> body.run(rank)));
      }
      try {
        for (int i = 0; i < size; i++) {
          finished.take().get();
        }
      } catch (ExecutionException e) {
        if (e.getCause() instanceof RuntimeException cause) {
          throw cause;
        }
        throw new AssertionError(e.getCause());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new AssertionError(e);
      } finally {
        threads.shutdownNow();
      }
      return results.stream().map(Future::resultNow).toList();
    }
  }
}
