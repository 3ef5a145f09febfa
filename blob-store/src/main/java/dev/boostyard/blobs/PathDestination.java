package dev.boostyard.blobs;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Files are staged beside the destination, which then appears by one rename.
 *
 * <pre>
 * scores/                 the destination
 * .boostyard-JOB/UUID     a file that is being copied
 * .boostyard-JOB/parts/   becomes the destination
 * </pre>
 */
final class PathDestination extends Destination {
  private interface Step {
    void run() throws IOException;
  }

  private final Path folder;
  private final Path staging;
  private final Path parts;
  private final Predicate<Path> isAllowed;

  /** {@code isAllowed} takes a path that has no links. */
  PathDestination(Path folder, String job, Predicate<Path> isAllowed) {
    this.folder = folder;
    this.staging = folder.resolveSibling(".boostyard-" + job);
    this.parts = staging.resolve("parts");
    this.isAllowed = isAllowed;
  }

  @Override
  public String location() {
    return folder.toString();
  }

  @Override
  public void requireEmpty() throws IOException {
    checked(
        () -> {
          if (!Files.exists(folder, NOFOLLOW_LINKS)) {
            return;
          }
          if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
            throw SourceException.invalid(folder + " is a file or a link; name a new folder");
          }
          try (Stream<Path> entries = Files.list(folder)) {
            if (entries.findAny().isPresent()) {
              throw notEmpty();
            }
          }
        });
  }

  @Override
  public void stage(String name, Path file) throws IOException {
    checked(
        () -> {
          Files.createDirectories(parts);
          Path copy = Files.copy(file, staging.resolve(UUID.randomUUID().toString()));
          sync(copy);
          Files.move(copy, parts.resolve(name), StandardCopyOption.ATOMIC_MOVE);
          sync(parts);
        });
  }

  @Override
  public void publish(List<String> names) throws IOException {
    checked(
        () -> {
          if (absentFrom(folder, names).isPresent() || absentFrom(parts, names).isEmpty()) {
            rename(names);
          } // Otherwise an earlier try has renamed them.
          discard();
        });
  }

  private void rename(List<String> names) throws IOException {
    requireEmpty();
    Optional<String> absent = absentFrom(parts, names);
    if (absent.isPresent()) {
      throw notStaged(absent.get());
    }
    Files.deleteIfExists(parts.resolve(SUCCESS));
    Files.createFile(parts.resolve(SUCCESS));
    if (Files.exists(folder)) { // The rename replaces it, and must not open the scores to others.
      PosixFileAttributes wanted = Files.readAttributes(folder, PosixFileAttributes.class);
      Files.getFileAttributeView(parts, PosixFileAttributeView.class).setGroup(wanted.group());
      Files.setPosixFilePermissions(parts, wanted.permissions());
    }
    sync(parts);
    Files.move(parts, folder, StandardCopyOption.ATOMIC_MOVE);
    sync(folder.resolveSibling(""));
  }

  private static Optional<String> absentFrom(Path folder, List<String> names) {
    return names.stream().filter(name -> !Files.exists(folder.resolve(name))).findFirst();
  }

  @Override
  public void discard() throws IOException {
    checked(
        () -> {
          if (Files.exists(staging, NOFOLLOW_LINKS)) {
            try (Stream<Path> entries = Files.walk(staging)) {
              for (Path entry : entries.toList().reversed()) {
                Files.deleteIfExists(entry);
              }
            }
          }
        });
  }

  /** Links are checked again at every use. */
  private void checked(Step step) throws IOException {
    try {
      requireAllowed(folder);
      requireAllowed(parts);
      step.run();
    } catch (AccessDeniedException _) {
      throw SourceException.invalid(folder + " cannot be written: permission denied");
    }
  }

  private void requireAllowed(Path path) throws IOException {
    Path known = PathSource.nearestExisting(path);
    if (!Files.exists(known)
        || !isAllowed.test(known.toRealPath().resolve(known.relativize(path)))) {
      throw SourceException.forbidden(folder + " does not lead to a folder that may be written to");
    }
    if (!known.equals(path) && !Files.isDirectory(known)) {
      throw SourceException.invalid("%s cannot be made, as %s is a file".formatted(folder, known));
    }
  }

  private static void sync(Path fileOrFolder) throws IOException {
    try (FileChannel channel = FileChannel.open(fileOrFolder)) {
      channel.force(true);
    }
  }
}
