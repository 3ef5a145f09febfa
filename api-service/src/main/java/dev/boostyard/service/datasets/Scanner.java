package dev.boostyard.service.datasets;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetError;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.blobs.SourceException;
import dev.boostyard.service.datasets.ScanClaims.Claim;
import dev.boostyard.tabular.ByteSource;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/**
 * Scans registered datasets in the background. The threads that use the database are never
 * interrupted, since that would close H2's file; each has another do its reading.
 */
@Component
class Scanner implements SmartLifecycle {
  private static final Logger LOG = LoggerFactory.getLogger(Scanner.class);
  private static final int WORKERS = 2;
  private static final Duration IDLE_PAUSE = Duration.ofSeconds(3);
  private static final Duration RENEWAL_PAUSE = Duration.ofSeconds(1);

  private final ScanClaims claims;
  private final DatasetReaders readers;
  private final Semaphore news = new Semaphore(0);
  private final List<Thread> workers = new ArrayList<>();
  private volatile boolean running;

  Scanner(ScanClaims claims, DatasetReaders readers) {
    this.claims = claims;
    this.readers = readers;
  }

  void wake() {
    news.release();
  }

  @Override
  public void start() {
    running = true;
    for (int i = 0; i < WORKERS; i++) {
      workers.add(Thread.ofVirtual().name("scanner-" + i).start(this::work));
    }
  }

  @Override
  public void stop() {
    running = false;
    news.release(WORKERS);
    try {
      for (Thread worker : workers) {
        boolean _ = worker.join(RENEWAL_PAUSE.multipliedBy(3));
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    workers.clear();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  private void work() {
    try {
      while (running) {
        boolean _ = news.tryAcquire(IDLE_PAUSE.toMillis(), TimeUnit.MILLISECONDS);
        scanAllThatIsDue();
      }
    } catch (InterruptedException _) {
      // Only the end of the process does this.
    }
  }

  private void scanAllThatIsDue() throws InterruptedException {
    try {
      while (running) {
        Optional<Claim> next = claims.claimNext();
        if (next.isEmpty()) {
          return;
        }
        scan(next.get());
      }
    } catch (RuntimeException e) {
      LOG.warn("Scans are put off, as the database or the blob store failed: {}", e.toString());
    }
  }

  private void scan(Claim claim) throws InterruptedException {
    try {
      Dataset dataset = claim.dataset().description();
      Manifest manifest = readers.manifestOf(claim.dataset());
      List<ByteSource> files = readers.filesOf(claim.dataset(), manifest);
      Optional<Scan> scan =
          holding(claim, new FutureTask<>(() -> Scan.of(dataset, manifest, files)));
      if (scan.isPresent()) {
        claims.succeed(claim, scan.get());
      }
    } catch (SourceException e) {
      claims.fail(claim, Scan.explain(e));
    } catch (ExecutionException e) {
      claims.fail(claim, Scan.explain(requireNonNullElse(e.getCause(), e)));
    } catch (IOException e) {
      LOG.error("A scan could not be stored", e);
      claims.fail(
          claim, new DatasetError("internal_error", "the service could not store its scan"));
    }
  }

  /** Empty if the claim was lost, or given back because the service stops. */
  private Optional<Scan> holding(Claim claim, FutureTask<Scan> reading)
      throws InterruptedException, ExecutionException {
    Thread.ofPlatform().daemon().name("scan-" + claim.dataset().id()).start(reading);
    try {
      while (running) {
        try {
          return Optional.of(reading.get(RENEWAL_PAUSE.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException _) {
          if (!claims.renew(claim)) {
            return Optional.empty();
          }
        }
      }
      claims.release(claim);
      return Optional.empty();
    } finally {
      reading.cancel(true);
    }
  }
}
