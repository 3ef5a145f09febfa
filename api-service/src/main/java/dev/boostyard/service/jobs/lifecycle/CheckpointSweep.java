package dev.boostyard.service.jobs.lifecycle;

import dev.boostyard.service.support.Routine;
import dev.boostyard.store.journal.Checkpoints;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Deletes the checkpoints that were too many to go with the end of their attempt. */
@Component
public class CheckpointSweep extends Routine {
  private final Checkpoints checkpoints;

  CheckpointSweep(Checkpoints checkpoints) {
    super("sweep of checkpoints");
    this.checkpoints = checkpoints;
  }

  @Override
  public void runOnce() {
    boolean more = true;
    while (more && isRunning()) {
      more = checkpoints.deleteDiscarded();
    }
  }

  @Override
  protected void pause() throws InterruptedException {
    sleep(Duration.ofSeconds(5));
  }
}
