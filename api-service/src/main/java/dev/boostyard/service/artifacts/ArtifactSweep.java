package dev.boostyard.service.artifacts;

import dev.boostyard.blobs.BlobStore;
import dev.boostyard.service.support.Routine;
import dev.boostyard.store.journal.ArtifactStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Deletes the files of deleted jobs and of attempts that were given up. */
@Component
public class ArtifactSweep extends Routine {
  private final ArtifactStore artifacts;
  private final BlobStore blobs;

  ArtifactSweep(ArtifactStore artifacts, BlobStore blobs) {
    super("sweep of artifacts");
    this.artifacts = artifacts;
    this.blobs = blobs;
  }

  @Override
  public void runOnce() {
    List<ArtifactStore.Orphan> some;
    do {
      some = artifacts.someOrphans();
      some.forEach(this::delete);
    } while (!some.isEmpty() && isRunning());
  }

  private void delete(ArtifactStore.Orphan orphan) {
    try {
      blobs.delete(orphan.file().key());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    artifacts.forget(orphan);
  }

  @Override
  protected void pause() throws InterruptedException {
    sleep(Duration.ofSeconds(10));
  }
}
