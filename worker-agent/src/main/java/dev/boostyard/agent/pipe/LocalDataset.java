package dev.boostyard.agent.pipe;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A file or folder on an agent's machine, which its owner has listed for jobs. */
public record LocalDataset(String path, Map<String, String> readOptions) {
  /** 0 if it cannot be listed; the node that reads it will say why. */
  public long sizeBytes() {
    try (Stream<Path> files = Files.walk(Path.of(path), FileVisitOption.FOLLOW_LINKS)) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    } catch (IOException | UncheckedIOException _) {
      return 0;
    }
  }
}
