package dev.boostyard.agent.code;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;

/**
 * What code has left in its working folder. All its processes have ended, so nothing changes.
 *
 * @param files those nearest the top first
 * @param notes what is left out, and why
 */
public record WorkingFiles(List<Entry> files, List<String> notes) {
  private static final int MOST_NOTES = 20;
  private static final int MODEL_HEAD_BYTES = 64;

  /** A regular file, and its path below the folder. */
  public record Entry(String path, Path file, FileTime changed) {
    public InputStream open() throws IOException {
      return Files.newInputStream(file, NOFOLLOW_LINKS);
    }

    /** In JSON and UBJSON alike, XGBoost's first key is "learner". */
    private boolean looksLikeModel() throws IOException {
      try (InputStream bytes = open()) {
        String head = new String(bytes.readNBytes(MODEL_HEAD_BYTES), ISO_8859_1);
        return head.startsWith("{") && head.contains("learner");
      }
    }
  }

  static WorkingFiles in(Path folder, int most) throws IOException {
    List<Entry> files = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    URI top = folder.toUri();
    Queue<Path> folders = new ArrayDeque<>(List.of(folder));
    while (!folders.isEmpty()) {
      for (Path path : Folders.open(folders.remove())) {
        var kind = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
        // A URI has the name's own bytes, whatever the agent's locale.
        String name = top.relativize(path.toUri()).getPath();
        if (kind.isDirectory()) {
          folders.add(path);
        } else if (!kind.isRegularFile()) {
          if (notes.size() < MOST_NOTES) {
            notes.add(
                "%s is not kept: it is %s"
                    .formatted(
                        name.replaceFirst("/$", ""),
                        kind.isSymbolicLink() ? "a link" : "no regular file"));
          }
        } else if (files.size() == most) {
          notes.add(
              "only %d files are kept, and not %s or those after it; put many files in an archive"
                  .formatted(most, name));
          return new WorkingFiles(files, notes);
        } else {
          if (!Files.isReadable(path)) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("r--------"));
          }
          files.add(new Entry(name, path, kind.lastModifiedTime()));
        }
      }
    }
    return new WorkingFiles(files, notes);
  }

  /** The newest first, since a final model is saved after any checkpoints. */
  public List<Entry> likelyModels() throws IOException {
    List<Entry> models = new ArrayList<>();
    for (Entry file : files) {
      if (file.looksLikeModel()) {
        models.add(file);
      }
    }
    models.sort(Comparator.comparing(Entry::changed).reversed());
    return models;
  }
}
