package dev.boostyard.cli.support;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes files and folders that appear whole or not at all. */
public final class WholeFiles {
  /** Fills a path that does not exist yet. */
  public interface Content {
    void writeTo(Path draft) throws IOException;
  }

  private WholeFiles() {}

  /** Replaces a file, or an empty folder. A link or a device is written through. */
  public static void write(Path target, Content content) throws IOException {
    if (Files.isSymbolicLink(target)
        || (Files.exists(target) && !Files.isRegularFile(target) && !Files.isDirectory(target))) {
      content.writeTo(target);
      return;
    }
    Path draft =
        target
            .toAbsolutePath()
            .normalize()
            .resolveSibling(".boostyard-" + UUID.randomUUID() + ".part");
    try {
      content.writeTo(draft);
      Files.move(draft, target.toAbsolutePath().normalize(), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      if (Files.exists(draft)) {
        MoreFiles.deleteRecursively(draft, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
  }

  /** Checks now that a file can be written, rather than after hours of work. */
  public static void requireWritable(String flag, Path file) {
    if (Files.isDirectory(file)) {
      throw CommandException.badUsage(flag + " " + file + " is a folder; name a file");
    }
    requirePlace(flag, file);
  }

  /** The same for a folder, which must be new or empty. */
  public static void requireNewFolder(String flag, Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> entries = Files.walk(folder, 1, FileVisitOption.FOLLOW_LINKS)) {
        if (!Files.isDirectory(folder) || entries.count() > 1) {
          throw CommandException.badUsage(flag + " " + folder + " is in use; name a new folder");
        }
      }
    }
    requirePlace(flag, folder);
  }

  private static void requirePlace(String flag, Path path) {
    Path folder = path.toAbsolutePath().resolveSibling("");
    if (!Files.isDirectory(folder)) {
      throw CommandException.badUsage(flag + " " + path + ": there is no folder " + folder);
    }
    if (!Files.isWritable(Files.exists(path) ? path : folder)) {
      throw CommandException.badUsage(flag + " " + path + ": permission denied");
    }
  }
}
