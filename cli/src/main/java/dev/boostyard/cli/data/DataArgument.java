package dev.boostyard.cli.data;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetStatus;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.blobs.S3Settings;
import dev.boostyard.blobs.Source;
import dev.boostyard.blobs.Sources;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.DataFiles;
import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.TableLogs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One dataset as the command line names it. */
public record DataArgument(List<String> words) {
  public static final String FORMS =
      "CSV, TSV, LIBSVM or Parquet, as a file, as files and folders of parts, or as an s3:// URI.";

  public DataArgument {
    words = List.copyOf(words);
    if (words.size() > 1 && words.stream().anyMatch(Sources::isS3)) {
      throw CommandException.badUsage("an s3:// URI must stand alone; name its parts' folder");
    }
  }

  /** The one whose {@link #toString} this is. */
  public static DataArgument named(String name, List<DataArgument> all) {
    return all.stream().filter(data -> data.toString().equals(name)).findFirst().orElseThrow();
  }

  public static S3Settings s3Settings() {
    try {
      return S3Settings.of(System::getenv);
    } catch (IllegalArgumentException e) {
      throw CommandException.badUsage(String.valueOf(e.getMessage()));
    }
  }

  /** Data that only the service will read may have any size. Checks that the rest exists. */
  public static boolean haveAtMost(long bytes, List<DataArgument> all, boolean byReference)
      throws IOException {
    boolean isLocal = !byReference;
    long total = 0;
    for (DataArgument data : all) {
      isLocal &= !data.isS3();
      if (!byReference && !data.isS3()) {
        for (Path file : DataFiles.of(data.paths()).parts().values()) {
          total += Files.size(ReadFlags.existing(file));
        }
      }
    }
    return isLocal && total <= bytes;
  }

  private boolean isS3() {
    return Sources.isS3(words.getFirst());
  }

  private List<Path> paths() {
    return words.stream().map(Path::of).map(ReadFlags::existing).toList();
  }

  public DataFiles localFiles() {
    if (isS3()) {
      throw CommandException.badUsage("add " + this + " with 'boostyard datasets upload' first");
    }
    return DataFiles.of(paths());
  }

  /** Refuses a flag's output file if it is some of this data. */
  public void requireNotOverwritten(String flag, Path file) throws IOException {
    if (includes(file)) {
      throw CommandException.badUsage(flag + " " + file + " would overwrite the data");
    }
  }

  /** Whether a file that exists is named here or is one of the parts. */
  private boolean includes(Path file) throws IOException {
    if (isS3() || !Files.exists(file)) {
      return false;
    }
    List<Path> present = words.stream().map(Path::of).filter(Files::exists).toList();
    for (Path part : present.isEmpty() ? present : DataFiles.of(present).parts().values()) {
      if (Files.isSameFile(file, part)) {
        return true;
      }
    }
    return false;
  }

  /** Reads the data in this process. */
  DataReader reader() {
    if (isS3()) {
      return s3Reader(words.getFirst());
    }
    List<Path> paths = paths();
    if (paths.size() == 1) {
      return DataReader.of(paths.getFirst());
    }
    List<ByteSource> parts = new ArrayList<>();
    DataFiles files = DataFiles.of(paths);
    files.parts().forEach((name, file) -> parts.add(ByteSource.of(name, file)));
    files.skipped().forEach(name -> parts.add(ByteSource.of(name, new byte[0])));
    return DataReader.of(toString(), parts);
  }

  private static DataReader s3Reader(String uri) {
    var sources = new Sources(s3Settings(), List.of());
    Source source = sources.open(uri, List.of(uri));
    TableLogs.checkAbove(
        source.location(),
        (folder, skips) -> Source.visit(() -> sources.open(folder, List.of(folder)), skips));
    Manifest pinned;
    try {
      pinned = source.pin(DataReader::skips);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<ByteSource> files =
        pinned.map(
            (file, _) ->
                ByteSource.of(
                    file.name(),
                    file.size(),
                    (offset, length) -> source.open(pinned.isFolder(), file, offset, length)));
    return pinned.isFolder() ? DataReader.of(uri, files) : DataReader.of(files.getFirst());
  }

  /** Uploads or registers the data, and returns once the service has read it. */
  Dataset sendTo(BoostyardClient client, ReadOptions options, boolean byReference) {
    if (!byReference && !isS3()) {
      return client.datasets().upload(localFiles(), options);
    }
    if (words.size() > 1) {
      throw CommandException.badUsage("--by-reference takes one path; name the parts' folder");
    }
    String source = isS3() ? toString() : Path.of(toString()).toAbsolutePath().toString();
    String id = client.datasets().register(source, options).id();
    Dataset dataset = client.datasets().waitForScan(id, ChronoUnit.MILLENNIA.getDuration());
    if (dataset.status() != DatasetStatus.READY) {
      client.datasets().delete(id);
      throw CommandException.failure(Objects.requireNonNull(dataset.error()).message());
    }
    return dataset;
  }

  @Override
  public String toString() {
    return words.getFirst() + (words.size() == 1 ? "" : " and " + (words.size() - 1) + " more");
  }
}
