package dev.boostyard.service.datasets;

import dev.boostyard.service.web.ApiException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.http.HttpStatus;

/** Bounds how many requests parse data at once, so that no number of them exhausts the heap. */
public final class ReadingSlots {
  /** Each of three kinds of work has its own slots, so that a slow one holds up no other. */
  private static final int SLOTS = Math.clamp(Runtime.getRuntime().maxMemory() / (256 << 20), 1, 8);

  private final Semaphore free = new Semaphore(SLOTS, true);
  private final Duration patience;

  public ReadingSlots(Duration patience) {
    this.patience = patience;
  }

  public <T> T run(Supplier<T> work) {
    try {
      if (!free.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS)) {
        throw busy();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw busy();
    }
    try {
      return work.get();
    } finally {
      free.release();
    }
  }

  private static ApiException busy() {
    return new ApiException(
        HttpStatus.SERVICE_UNAVAILABLE,
        "busy",
        "the service is reading as much data as its memory allows; try again shortly");
  }
}
