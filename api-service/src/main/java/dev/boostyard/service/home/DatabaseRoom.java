package dev.boostyard.service.home;

import dev.boostyard.service.support.Routine;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.SplittableRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Keeps H2 from meeting a full disk, on which it closes and can lose its latest commits. Close to
 * that, nothing is taken that makes the database grow. What remains, such as deleting and revoking,
 * draws on a file that holds some space back from other programs.
 */
@Component
public class DatabaseRoom extends Routine {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseRoom.class);
  private static final long LEAST_FREE_BYTES = 16L << 20;
  private static final long RESERVE_BYTES = 32L << 20;

  /** The reserve is given up in pieces, since whatever filled the disk may take each one. */
  private static final int PIECE_BYTES = 2 << 20;

  private final boolean isUsed;
  private final File folder;
  private final File reserve;

  DatabaseRoom(DatabaseAddress address, Home home) {
    super("reserve of disk space");
    folder = home.database().toFile();
    reserve = new File(folder, "reserve");
    // Some network file systems tell no size at all.
    isUsed = !address.isPostgres() && folder.getTotalSpace() > 0;
    prepareWrite();
  }

  public boolean isShort() {
    return isUsed && folder.getUsableSpace() < LEAST_FREE_BYTES;
  }

  /** Fails as a full disk does. */
  public void require() {
    if (isShort()) {
      throw new UncheckedIOException(new IOException("No space left on device, but for a reserve"));
    }
  }

  /** Frees a piece of the reserve, if the disk is all but full. */
  final void prepareWrite() {
    if (isUsed && folder.getUsableSpace() < PIECE_BYTES && reserve.length() > 0) {
      try (var file = new RandomAccessFile(reserve, "rw")) {
        file.setLength(Math.max(0, file.length() - PIECE_BYTES));
      } catch (IOException e) {
        LOG.warn("The reserve of disk space could not be freed", e);
      }
    }
  }

  /** Fills the reserve, but never with the room that uploads leave free. */
  @Override
  protected void runOnce() {
    while (isUsed
        && reserve.length() < RESERVE_BYTES
        && folder.getUsableSpace() > 2 * RESERVE_BYTES + LEAST_FREE_BYTES) {
      // Zeros would take no room on a file system that compresses.
      byte[] piece = new byte[PIECE_BYTES];
      new SplittableRandom().nextBytes(piece);
      try {
        Files.write(reserve.toPath(), piece, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @Override
  protected void pause() throws InterruptedException {
    sleep(Duration.ofSeconds(10));
  }
}
