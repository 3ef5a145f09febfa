package dev.boostyard.service.support;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.boostyard.service.errors.Failures;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Work that a thread of its own repeats for as long as the service runs, whatever fails. */
public abstract class Routine implements SmartLifecycle {
  private final Logger log = LoggerFactory.getLogger(getClass());
  private final Semaphore stop = new Semaphore(0);
  private final Thread thread;
  private volatile boolean running;

  @SuppressWarnings("this-escape") // The thread starts later.
  protected Routine(String name) {
    thread = Thread.ofPlatform().name(name).daemon().unstarted(this::repeat);
  }

  protected abstract void runOnce();

  /** Waits until the next run is due. */
  protected abstract void pause() throws InterruptedException;

  /** Returns early if the service stops. */
  protected final void sleep(Duration time) throws InterruptedException {
    if (stop.tryAcquire(time.toNanos(), TimeUnit.NANOSECONDS)) {
      stop.release();
    }
  }

  /** Starts before the servers listen, and stops after they have. */
  @Override
  public int getPhase() {
    return 0;
  }

  @Override
  public void start() {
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
    stop.release();
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(5));
  }

  private void repeat() {
    boolean failing = false;
    try {
      while (running) {
        try {
          runOnce();
          if (failing) {
            log.info("The {} works again", thread.getName());
          }
          failing = false;
        } catch (RuntimeException e) {
          if (!failing) {
            Failures.log(log, "The " + thread.getName() + " failed, and keeps trying", e);
          }
          failing = true;
        }
        pause();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
