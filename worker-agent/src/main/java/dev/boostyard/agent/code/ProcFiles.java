package dev.boostyard.agent.code;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.math.LongMath;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Reads Linux's /proc. A process may end at any moment, and then counts for nothing. */
final class ProcFiles {
  private ProcFiles() {}

  static Path of(ProcessHandle process, String name) {
    return Path.of("/proc", Long.toString(process.pid()), name);
  }

  /** The lines like {@code RssAnon: 152 kB}, in bytes; none if the file cannot be read. */
  static Map<String, Long> sizes(ProcessHandle process, String name) {
    Map<String, Long> sizes = new HashMap<>();
    try {
      for (String line : Files.readAllLines(of(process, name), ISO_8859_1)) {
        String[] words = line.split(":?\\s+", -1);
        if (words.length == 3 && words[1].matches("\\d{1,15}") && words[2].equals("kB")) {
          sizes.put(words[0], Long.parseLong(words[1]) << 10);
        }
      }
    } catch (IOException _) {
      // It has ended, or has forbidden this.
    }
    return sizes;
  }

  /** The size of the files that are open but have no name, chosen by the path that they had. */
  static long deletedBytes(List<ProcessHandle> processes, Predicate<String> isCounted) {
    Map<Object, Long> sizeByFile = new HashMap<>();
    for (ProcessHandle process : processes) {
      try (var descriptors = Files.newDirectoryStream(of(process, "fd"))) {
        descriptors.forEach(descriptor -> addIfDeleted(descriptor, isCounted, sizeByFile));
      } catch (IOException | DirectoryIteratorException _) {
        // It has ended, or has forbidden this.
      }
    }
    return sizeByFile.values().stream().reduce(0L, LongMath::saturatedAdd);
  }

  private static void addIfDeleted(
      Path descriptor, Predicate<String> isCounted, Map<Object, Long> sizeByFile) {
    try {
      String path = Files.readSymbolicLink(descriptor).toString();
      if (path.endsWith(" (deleted)") && isCounted.test(path)) {
        var file = Files.readAttributes(descriptor, BasicFileAttributes.class);
        sizeByFile.put(file.fileKey(), file.size());
      }
    } catch (IOException _) {
      // It has just been closed.
    }
  }
}
