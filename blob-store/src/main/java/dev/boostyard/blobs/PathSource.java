package dev.boostyard.blobs;

import dev.boostyard.blobs.Manifest.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Files on this machine, pinned by size and time. Links are checked again at every use. */
final class PathSource extends Source {
  private final Path root;
  private final Predicate<Path> isAllowed;

  /** {@code isAllowed} takes a path that has no links. */
  PathSource(Path root, Predicate<Path> isAllowed) {
    this.root = root;
    this.isAllowed = isAllowed;
  }

  @Override
  public String location() {
    return root.toString();
  }

  @Override
  @Nullable Entry asFile() throws IOException {
    return Files.isDirectory(resolve(root))
        ? null
        : describe(root, String.valueOf(root.getFileName()));
  }

  @Override
  void list(Predicate<String> isSkipped, Consumer<Entry> found) throws IOException {
    var visitor =
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes ignored)
              throws IOException {
            if (isSkipped.test(nameOf(folder))) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            resolve(folder);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes ignored)
              throws IOException {
            if (!isSkipped.test(nameOf(file))) {
              found.accept(describe(file, nameOf(file)));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
            if (isSkipped.test(nameOf(file))) {
              return FileVisitResult.CONTINUE;
            }
            resolve(file);
            throw cause instanceof FileSystemLoopException
                ? SourceException.invalid(file + " is a link to a folder that holds it")
                : unreadable(file);
          }
        };
    Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
  }

  private String nameOf(Path below) {
    return root.relativize(below).toString();
  }

  @Override
  public void check(boolean isFolder, Entry file) throws IOException {
    Path path = pathOf(isFolder, file);
    if (!describe(path, file.name()).equals(file)) {
      throw SourceException.changed(path);
    }
  }

  @Override
  public InputStream open(boolean isFolder, Entry file, long offset, long length)
      throws IOException {
    check(isFolder, file);
    FileChannel channel =
        FileChannel.open(resolve(pathOf(isFolder, file)), LinkOption.NOFOLLOW_LINKS);
    return new RangeStream(
        Channels.newInputStream(channel.position(offset)), length, _ -> check(isFolder, file));
  }

  private Path pathOf(boolean isFolder, Entry file) {
    Path path = isFolder ? root.resolve(file.name()).normalize() : root;
    if (!path.startsWith(root)) {
      throw SourceException.forbidden(path + " is not below " + root);
    }
    return path;
  }

  private Entry describe(Path path, String name) throws IOException {
    Path real = resolve(path);
    if (name.indexOf('\ufffd') >= 0) {
      throw SourceException.invalid(path + " has a name that is not valid in the locale");
    }
    var attributes = Files.readAttributes(real, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw SourceException.invalid(path + " is not a regular file");
    }
    if (!Files.isReadable(real)) {
      throw unreadable(path);
    }
    return new Entry(name, attributes.size(), attributes.lastModifiedTime().toString());
  }

  /** A path with a link that leads out is refused alike whether or not anything lies there. */
  private Path resolve(Path path) throws IOException {
    Path known = nearestExisting(path);
    if (!Files.exists(known)) {
      throw leadsOut(path);
    }
    Path real = known.toRealPath().resolve(known.relativize(path));
    if (!isAllowed.test(real)) {
      throw leadsOut(path);
    }
    if (!known.equals(path)) {
      throw Files.isDirectory(known) && !Files.isExecutable(known)
          ? unreadable(path)
          : SourceException.absent(path);
    }
    return real;
  }

  /** The path, or else its longest beginning that exists, if only as a broken link. */
  static Path nearestExisting(Path path) {
    Path known = path;
    while (!Files.exists(known, LinkOption.NOFOLLOW_LINKS) && known.getParent() != null) {
      known = known.getParent();
    }
    return known;
  }

  private static SourceException leadsOut(Path path) {
    return SourceException.forbidden(path + " does not lead to a file in an allowed folder");
  }

  private static SourceException unreadable(Path path) {
    return SourceException.invalid(path + " cannot be read: permission denied");
  }
}
