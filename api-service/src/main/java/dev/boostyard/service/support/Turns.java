package dev.boostyard.service.support;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Holds one kind of work to a share of the database's connections. The rest waits in order. */
public final class Turns {
  private final Semaphore free;

  public Turns(int atOnce) {
    free = new Semaphore(atOnce, true);
  }

  public <T> T run(Supplier<T> work) {
    free.acquireUninterruptibly();
    try {
      return work.get();
    } finally {
      free.release();
    }
  }
}
