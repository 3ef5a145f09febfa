package dev.boostyard.blobs;

import dev.boostyard.blobs.Manifest.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file or a folder of data that stays where its owner keeps it. What is absent, changed or not
 * allowed gives a {@link SourceException} that names the file.
 */
public abstract sealed class Source permits PathSource, S3Source {
  /** The normal form of its path or URI. */
  public abstract String location();

  /** Null if the source is a folder. */
  abstract @Nullable Entry asFile() throws IOException;

  abstract void list(Predicate<String> isSkipped, Consumer<Entry> found) throws IOException;

  /** Fails unless a file is as it was pinned. */
  public abstract void check(boolean isFolder, Entry file) throws IOException;

  /** Streams a range of a file as it was pinned. Closing may still find that it has changed. */
  public abstract InputStream open(boolean isFolder, Entry file, long offset, long length)
      throws IOException;

  /** Shows a predicate the paths in a folder, unless the folder is absent or not allowed. */
  public static void visit(Supplier<Source> folder, Predicate<String> isSkipped)
      throws IOException {
    try {
      folder.get().list(isSkipped, _ -> {});
    } catch (SourceException _) {
      // There is nothing to show.
    }
  }

  /**
   * Lists the files with their versions, in the order of their names.
   *
   * @param isSkipped takes a path below the folder
   */
  public Manifest pin(Predicate<String> isSkipped) throws IOException {
    Entry single = asFile();
    if (single != null) {
      return new Manifest(false, List.of(single));
    }
    List<Entry> files = new ArrayList<>();
    list(
        isSkipped,
        file -> {
          if (files.size() == Manifest.MOST_FILES) {
            throw SourceException.invalid(
                "%s has more files than the limit of %d".formatted(location(), files.size()));
          }
          files.add(file);
        });
    if (files.isEmpty()) {
      throw SourceException.invalid("there is no file of data at " + location());
    }
    files.sort(Comparator.comparing(Entry::name));
    return new Manifest(true, files);
  }
}
