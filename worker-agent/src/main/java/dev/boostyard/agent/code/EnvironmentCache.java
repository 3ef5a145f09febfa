package dev.boostyard.agent.code;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One team's folder of environments. Each is built in place, as its scripts hold its path, and
 * counts once a marker lies beside it. Several agents may share the folder.
 */
final class EnvironmentCache {
  /** Fills an empty folder. */
  interface Builder {
    void build() throws IOException, InterruptedException, CodeFailure;
  }

  private static final Duration KEPT_UNUSED = Duration.ofDays(30);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final String READY = ".ready";

  /** A lock on a file keeps out only other processes. */
  private static final Map<Path, Lock> LOCKS = new ConcurrentHashMap<>();

  private final Path folder;

  EnvironmentCache(Path folder) throws IOException {
    this.folder = Folders.createPrivate(folder);
  }

  Path folderOf(String key) {
    return folder.resolve(key);
  }

  Path downloads() throws IOException {
    return Folders.createPrivate(folder.resolve("downloads"));
  }

  /** Builds an environment unless it is there, or waits for whoever does. True if it was there. */
  boolean require(String key, Builder builder)
      throws IOException, InterruptedException, CodeFailure {
    Path marker = folder.resolve(key + READY);
    Lock lock = LOCKS.computeIfAbsent(marker, _ -> new ReentrantLock());
    lock.lockInterruptibly();
    try (FileChannel file = FileChannel.open(folder.resolve(key + ".lock"), CREATE, WRITE)) {
      while (file.tryLock() == null) {
        Thread.sleep(POLL);
      }
      boolean wasThere = Files.exists(marker) && Files.exists(folderOf(key));
      if (!wasThere) {
        Files.deleteIfExists(marker);
        build(folderOf(key), builder);
      }
      Files.writeString(marker, Instant.now().toString());
      return wasThere;
    } finally {
      lock.unlock();
    }
  }

  private static void build(Path environment, Builder builder)
      throws IOException, InterruptedException, CodeFailure {
    Folders.delete(environment);
    Files.createDirectory(environment);
    try {
      builder.build();
    } catch (IOException | InterruptedException | CodeFailure e) {
      Folders.delete(environment);
      throw e;
    }
  }

  void deleteUnused() throws IOException {
    long oldest = Instant.now().minus(KEPT_UNUSED).toEpochMilli();
    for (Path marker : Folders.open(folder)) {
      String name = marker.getFileName().toString();
      if (name.endsWith(READY)
          && marker.toFile().lastModified() < oldest
          && Files.deleteIfExists(marker)) {
        Folders.delete(folderOf(name.substring(0, name.length() - READY.length())));
      }
    }
  }
}
