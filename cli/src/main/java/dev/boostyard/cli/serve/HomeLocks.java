package dev.boostyard.cli.serve;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Lets several {@code train} commands share a temporary service, which ends with the last of them.
 * The system releases a process's locks however it ends, so nothing is ever stale.
 */
final class HomeLocks implements Closeable {
  private static final long USERS = 0;
  private static final long STARTER = 1;

  private final FileChannel file;

  HomeLocks(Path home) throws IOException {
    if (!Files.isDirectory(home)) {
      Files.createDirectories(
          home, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    file = FileChannel.open(home.resolve("train.lock"), CREATE, READ, WRITE);
  }

  /** Keeps a temporary service alive, first waiting for one that is stopping to be gone. */
  FileLock use() throws IOException {
    return file.lock(USERS, 1, true);
  }

  /** For the temporary service: waits until nobody uses it, and keeps new users waiting. */
  void awaitNoUsers() throws IOException {
    file.lock(USERS, 1, false);
  }

  /** Only one command at a time looks for a service and starts it. */
  FileLock becomeStarter() throws IOException {
    return file.lock(STARTER, 1, false);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
