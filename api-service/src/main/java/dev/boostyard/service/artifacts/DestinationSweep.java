package dev.boostyard.service.artifacts;

import dev.boostyard.blobs.SourceException;
import dev.boostyard.service.sources.AllowedSources;
import dev.boostyard.service.support.Routine;
import dev.boostyard.store.journal.DestinationStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Deletes the parts that a job which failed, or a node which was given up, has left staged. */
@Component
public class DestinationSweep extends Routine {
  private static final Logger LOG = LoggerFactory.getLogger(DestinationSweep.class);

  /** Agents need a moment to hear that a job has ended, and may stage parts until then. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  /** How long a destination that cannot be reached is tried again. */
  private static final Duration PATIENCE = Duration.ofDays(1);

  private final DestinationStore destinations;
  private final AllowedSources sources;
  private final Clock clock;

  DestinationSweep(DestinationStore destinations, AllowedSources sources, Clock clock) {
    super("sweep of destinations");
    this.destinations = destinations;
    this.sources = sources;
    this.clock = clock;
  }

  @Override
  public void runOnce() {
    for (DestinationStore.Ended each : destinations.endedBefore(clock.instant().minus(GRACE))) {
      // On S3, a later job's parts have the names that this sweep would delete.
      if (!destinations.isInUse(each.location()) && isDone(each)) {
        destinations.forget(each.jobId());
      }
    }
  }

  /** Discards the parts, and says whether there is no use in trying again. */
  private boolean isDone(DestinationStore.Ended job) {
    try {
      sources.destination(job.team(), job.location(), job.jobId()).discard();
    } catch (IOException | UncheckedIOException | SourceException e) {
      if (!(e instanceof SourceException)
          && clock.instant().isBefore(job.endedAt().plus(PATIENCE))) {
        return false;
      }
      LOG.warn(
          "The parts that job {} staged for {} stay: {}",
          job.jobId(),
          job.location(),
          e.toString());
    }
    return true;
  }

  @Override
  protected void pause() throws InterruptedException {
    sleep(GRACE);
  }
}
