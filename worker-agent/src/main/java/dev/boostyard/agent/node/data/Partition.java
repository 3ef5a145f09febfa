package dev.boostyard.agent.node.data;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.util.Objects.requireNonNull;

import dev.boostyard.agent.pipe.LocalDataset;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.ReadOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows that an agent holds: all that it has of a dataset, or one file of a table whose
 * partitions are spread over agents.
 *
 * @param count how many partitions the table has; 0 if it has none
 * @param index null for a partition without rows, which is an empty file
 */
record Partition(int number, int count, DataReader reader, @Nullable DataIndex index) {
  private static final Pattern PARTITION = Pattern.compile("part-(\\d{1,9})-of-(\\d{1,9})\\..+");

  /** An empty folder has none. */
  static List<Partition> scan(LocalDataset dataset, int threads) {
    Path path = Path.of(dataset.path());
    List<Path> files = filesAt(path);
    ReadOptions options = ReadOptions.of(dataset.readOptions());
    List<Partition> partitions = new ArrayList<>();
    for (Path file : files) {
      Matcher name = PARTITION.matcher(file.getFileName().toString());
      if (name.matches()) {
        DataReader reader = DataReader.of(file).options(options).threads(threads);
        partitions.add(
            new Partition(
                Integer.parseInt(name.group(1)),
                Integer.parseInt(name.group(2)),
                reader,
                file.toFile().length() == 0 ? null : reader.scan()));
      }
    }
    if (partitions.isEmpty() && !files.isEmpty()) {
      DataReader reader = DataReader.of(path).options(options).threads(threads);
      partitions.add(new Partition(0, 0, reader, reader.scan()));
    }
    return partitions;
  }

  private static List<Path> filesAt(Path path) {
    if (Files.isRegularFile(path)) {
      return List.of(path);
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries.filter(file -> !DataReader.skips(file.getFileName().toString())).toList();
    } catch (IOException e) {
      throw DATA.error("cannot read %s: %s".formatted(path, e), e);
    }
  }

  long rows() {
    return index == null ? 0 : index.rows();
  }

  /** Needs a partition with rows. */
  Table read(Schema wanted, long firstRow) {
    Table rows = reader.readShare(requireNonNull(index), wanted, 0, 1);
    return new Table(
        rows.schema(),
        rows.chunks().stream()
            .map(
                chunk ->
                    new Chunk(
                        firstRow + chunk.firstRow(), chunk.rows(), chunk.columns(), chunk.sparse()))
            .toList());
  }
}
