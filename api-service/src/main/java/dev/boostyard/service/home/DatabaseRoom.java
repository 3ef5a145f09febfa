package dev.boostyard.service.home;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.springframework.stereotype.Component;

/** H2 can lose its latest commits when its disk fills, so no job is accepted close to that. */
@Component
public class DatabaseRoom {
  private static final long LEAST_FREE_BYTES = 16L << 20;

  private final DatabaseAddress address;
  private final Home home;

  DatabaseRoom(DatabaseAddress address, Home home) {
    this.address = address;
    this.home = home;
  }

  /** Fails as a full disk does. */
  public void require() {
    var folder = home.database().toFile();
    // Some network file systems tell no size at all.
    if (!address.isPostgres()
        && folder.getUsableSpace() < LEAST_FREE_BYTES
        && folder.getTotalSpace() > 0) {
      throw new UncheckedIOException(new IOException("No space left on device, but for a reserve"));
    }
  }
}
