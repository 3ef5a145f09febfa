package dev.boostyard.agent.node.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.boostyard.agent.pipe.StoredDataset;
import dev.boostyard.blobs.ContentHash;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.DataIndex;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Parsed shards on this machine's disk, in a folder for each team. The nodes of all agents with one
 * root share it; a file lock keeps them within its limit. No trouble with it fails a job.
 */
final class ShardCache {
  private static final String SUFFIX = ".shard";

  /** What the cache leaves free for others, whatever its limit. */
  private static final long RESERVE_BYTES = 1L << 30;

  private record Held(File file, long bytes, long usedAt) {}

  private final StoredDataset.Cache place;
  private final Path root;
  private final Consumer<String> log;

  ShardCache(StoredDataset.Cache place, Consumer<String> log) {
    this.place = place;
    this.root = Path.of(place.root());
    this.log = log;
  }

  Table get(Schema columns, int rank, int gangSize, Supplier<Table> parse) {
    Path file =
        root.resolve("team-" + URLEncoder.encode(place.team(), UTF_8))
            .resolve(key(columns, rank, gangSize) + SUFFIX);
    try {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
      Table cached = ShardFile.read(file, columns);
      log.accept("this node's rows are in the agent's cache");
      return cached;
    } catch (NoSuchFileException _) {
      // The usual miss.
    } catch (IOException e) {
      log.accept("the cached rows cannot be used: " + e.getMessage());
    }
    Table shard = parse.get();
    try {
      store(shard, file);
    } catch (IOException | UncheckedIOException e) {
      log.accept("this node's rows are not cached: " + e.getMessage());
    }
    return shard;
  }

  private String key(Schema columns, int rank, int gangSize) {
    var text = new StringBuilder(place.fingerprint());
    for (int number :
        new int[] {ShardFile.VERSION, DataIndex.VERSION, rank, gangSize, columns.sparseWidth()}) {
      text.append(' ').append(number);
    }
    for (Field field : columns.fields()) {
      text.append(' ').append(field.type()).append(field.name().length()).append(':');
      text.append(field.name());
    }
    text.append(' ').append(columns.signature());
    MessageDigest digest = ContentHash.newDigest();
    return HexFormat.of().formatHex(digest.digest(text.toString().getBytes(UTF_8)));
  }

  private void store(Table shard, Path file) throws IOException {
    Path draft = reserve(ShardFile.sizeOf(shard), file.resolveSibling(""));
    try {
      ShardFile.write(shard, draft);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /**
   * A draft has its full length from the start, so it counts, and one that is abandoned ages out.
   */
  private Path reserve(long bytes, Path folder) throws IOException {
    if (bytes > place.limitBytes()) {
      throw new IOException("they need " + bytes + " bytes, more than the cache's size");
    }
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try (FileChannel lock = FileChannel.open(root.resolve("lock"), CREATE, WRITE);
        var _ = lock.lock()) {
      makeRoom(bytes);
      Path draft = Files.createTempFile(folder, "draft", SUFFIX);
      try (var file = new RandomAccessFile(draft.toFile(), "rw")) {
        file.setLength(bytes);
      }
      return draft;
    }
  }

  /** Deletes the shards that were used longest ago. */
  private void makeRoom(long bytes) throws IOException {
    List<Held> held =
        filesIn(root.toFile())
            .flatMap(ShardCache::filesIn)
            .filter(file -> file.getName().endsWith(SUFFIX))
            .map(file -> new Held(file, file.length(), file.lastModified()))
            .sorted(Comparator.comparingLong(Held::usedAt))
            .toList();
    long used = held.stream().mapToLong(Held::bytes).sum();
    long room = Math.min(place.limitBytes(), used + root.toFile().getUsableSpace() - RESERVE_BYTES);
    if (bytes > room) {
      throw new IOException("the disk is nearly full");
    }
    for (int oldest = 0; used + bytes > room; oldest++) {
      Files.deleteIfExists(held.get(oldest).file().toPath());
      used -= held.get(oldest).bytes();
    }
  }

  /** Unlike a walk, this does not fail when another node renames a file meanwhile. */
  private static Stream<File> filesIn(File folder) {
    File[] files = folder.listFiles();
    return files == null ? Stream.empty() : Stream.of(files);
  }
}
