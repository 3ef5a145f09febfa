package dev.boostyard.agent.code;

import com.google.common.math.LongMath;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Quantities;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Bounds a node's files. It may also use no more than it leaves free, so that neither one node nor
 * several together fill a disk that is smaller than the bound.
 */
record DiskLimit(long bytes, ProcessHandle root, Path folder) implements Limit {

  /** What even an empty file costs, or countless ones would be free. */
  private static final long BLOCK_BYTES = 4096;

  @Override
  public Optional<CodeFailure> check() {
    long deleted = ProcFiles.deletedBytes(root.descendants().toList(), DiskLimit::isOnDisk);
    long used = LongMath.saturatedAdd(namedBytes(), deleted);
    if (used > bytes) {
      return failure(used, "may use %s; write less, or raise the agent's --code-disk", bytes);
    }
    long free = folder.toFile().getUsableSpace();
    return used > free
        ? failure(used, "only %s are left; write less, or make room on the agent's disk", free)
        : Optional.empty();
  }

  private static Optional<CodeFailure> failure(long used, String reason, long bound) {
    return Optional.of(
        CodeFailure.overLimit(
            ErrorCode.OUT_OF_DISK,
            "the code used %s of disk, and ".formatted(Quantities.formatBytes(used))
                + reason.formatted(Quantities.formatBytes(bound))));
  }

  private static boolean isOnDisk(String path) {
    return !path.startsWith("/memfd:") && !path.startsWith("/dev/");
  }

  private long namedBytes() {
    var sum = new Sum();
    try {
      Files.walkFileTree(folder, sum);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return sum.bytes;
  }

  /** Follows no link, and passes over what the running code removes meanwhile. */
  private static final class Sum extends SimpleFileVisitor<Path> {
    /** A large file may have several names, or be renamed during the walk. */
    private final Set<Object> counted = new HashSet<>();

    long bytes;

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      return visitFile(folder, attributes);
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      boolean isLarge = attributes.size() > BLOCK_BYTES && counted.add(attributes.fileKey());
      bytes = LongMath.saturatedAdd(bytes, isLarge ? attributes.size() : BLOCK_BYTES);
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) {
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure) {
      return FileVisitResult.CONTINUE;
    }
  }
}
