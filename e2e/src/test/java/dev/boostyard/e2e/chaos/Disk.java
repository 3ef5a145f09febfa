package dev.boostyard.e2e.chaos;

import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.e2e.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The replicas' blob store, as a file system in this process's own mount namespace. */
final class Disk {
  private static final String SIZE = "4g";

  private final Path folder;
  private final Path blobs;

  Disk(Path folder) throws IOException {
    this.folder = folder;
    blobs = Files.createDirectories(Command.home(folder).resolve("blobs"));
    Command.of(folder, "mount", "-t", "tmpfs", "-o", "size=" + SIZE, "none", blobs)
        .run()
        .succeeded();
  }

  /** Shrinks it to what it holds. An upload may grow that meanwhile, which fails the try. */
  void fill() {
    Running.waitUntil(
        "a full disk",
        () ->
            resize(blobs.toFile().getTotalSpace() - blobs.toFile().getUsableSpace()).exitCode()
                == 0);
  }

  void free() {
    resize(SIZE).succeeded();
  }

  private Outcome resize(Object size) {
    return Command.of(folder, "mount", "--options-mode=ignore", "-o", "remount,size=" + size, blobs)
        .run();
  }
}
