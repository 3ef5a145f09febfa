package dev.boostyard.service.datasets;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetError;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.blobs.SourceException;
import dev.boostyard.service.admission.Admission;
import dev.boostyard.service.datasets.ScanClaims.Claim;
import dev.boostyard.service.support.Routine;
import dev.boostyard.tabular.ByteSource;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Scans registered datasets in the background. Each scan reads on a thread of its own, which may be
 * interrupted because it never uses the database.
 */
@Component
class Scanner extends Routine {
  private static final Logger LOG = LoggerFactory.getLogger(Scanner.class);

  /** Each for another team, so that no team's terabytes hold up the others. */
  private static final int MOST_AT_ONCE = 4;

  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final Admission admission;
  private final ScanClaims claims;
  private final DatasetReaders readers;
  private final Semaphore news = new Semaphore(0);
  private final Map<Claim, Future<Scan>> scans = new ConcurrentHashMap<>();

  Scanner(ScanClaims claims, DatasetReaders readers, Admission admission) {
    super("scanner");
    this.admission = admission;
    this.claims = claims;
    this.readers = readers;
  }

  void wake() {
    news.release();
  }

  @Override
  protected void runOnce() {
    scans.entrySet().removeIf(scan -> !tend(scan.getKey(), scan.getValue()));
    while (scans.size() < MOST_AT_ONCE) {
      Optional<Claim> next =
          claims.claimNext(scans.keySet().stream().map(claim -> claim.dataset().team()).toList());
      if (next.isEmpty()) {
        return;
      }
      begin(next.get());
    }
  }

  @Override
  protected void pause() throws InterruptedException {
    boolean _ = news.tryAcquire(PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    news.drainPermits();
  }

  /** Gives the claims back, so that the next start need not wait for them to end. */
  @Override
  public void stop() {
    super.stop();
    scans.values().forEach(scan -> scan.cancel(true));
    scans.keySet().forEach(claims::release);
  }

  private void begin(Claim claim) {
    Dataset dataset = claim.dataset().description();
    Manifest manifest = readers.manifestOf(claim.dataset());
    List<ByteSource> files;
    try {
      files = readers.filesOf(claim.dataset(), manifest);
    } catch (SourceException withdrawn) {
      claims.fail(claim, Scan.explain(withdrawn));
      return;
    }
    var scan =
        new FutureTask<>(
            () ->
                admission.inBackground(
                    claim.dataset().team(),
                    admission.readingBytes(),
                    () -> Scan.of(dataset, manifest, files)));
    scans.put(claim, scan);
    Thread.ofPlatform()
        .daemon()
        .name("scan-" + dataset.id())
        .start(
            () -> {
              scan.run();
              wake();
            });
  }

  /** Returns whether the scan goes on. */
  private boolean tend(Claim claim, Future<Scan> scan) {
    if (!scan.isDone()) {
      boolean held = claims.renew(claim);
      if (!held) {
        scan.cancel(true);
      }
      return held;
    }
    if (scan.state() == Future.State.FAILED) {
      claims.fail(claim, Scan.explain(scan.exceptionNow()));
      return false;
    }
    try {
      claims.succeed(claim, scan.resultNow());
    } catch (IOException e) {
      LOG.error("A scan could not be stored", e);
      claims.fail(
          claim,
          new DatasetError(ErrorCode.INTERNAL_ERROR.id(), "the service could not store its scan"));
    }
    return false;
  }
}
