package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.tabular.internal.cells.Cells;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses the tables whose log says which of their files are live. Read as a plain folder, such a
 * table would also give the rows that were deleted, overwritten or never committed.
 */
public final class TableLogs {
  /** Hands every path below a folder, if it exists and may be read, to a check. */
  public interface Lister {
    void list(String folder, Predicate<String> skips) throws IOException;
  }

  private record Log(String table, Predicate<String> isShownBy, String reader) {
    Log(String table, String path, String reader) {
      this(table, Pattern.compile("(^|/)(" + path + ")(/|$)").asPredicate(), reader);
    }
  }

  private static final List<Log> LOGS =
      List.of(
          new Log(
              "a Delta Lake table",
              "_delta_log",
              "deltalake's DeltaTable(path).to_pyarrow_table()"),
          new Log(
              "an Apache Iceberg table",
              "metadata/[^/]*\\.metadata\\.json(\\.gz)?",
              "PyIceberg's table.scan().to_arrow()"),
          new Log("an Apache Hudi table", "\\.hoodie|\\.hoodie_partition_metadata[^/]*", "Spark"),
          new Log("an Apache Paimon table", "snapshot/snapshot-\\d+", "Spark or Flink"),
          new Log("a Hive ACID table", "(delete_)?delta_\\d{7,}_\\d{7,}[^/]*", "Hive or Trino"),
          new Log("a DuckLake table", "ducklake-[-0-9a-f]{36}(-delete)?\\.parquet", "DuckDB"),
          new Log(
              "a Lance dataset", "_versions/[^/]*\\.manifest", "lance.dataset(path).to_table()"),
          new Log("the output of Spark's Structured Streaming", "_spark_metadata", "Spark"));

  /** Where the logs lie in a table's own folder. */
  private static final List<String> FOLDERS =
      List.of("_delta_log", ".hoodie", "_spark_metadata", "metadata");

  /** What may follow a table's folder: Iceberg's data, and partitions. */
  private static final Pattern WITHIN_TABLE =
      Pattern.compile("(.+?)(?:/data)?(?:/[^/=]+=[^/]*)*/?");

  private TableLogs() {}

  /** Checks a path below a dataset's folder. */
  public static void check(String path) {
    for (Log log : LOGS) {
      if (log.isShownBy.test(path)) {
        throw DATA.error(
            "the data is %s (it has %s), whose log says which files are live; read it with %s, and give those rows, or save them as plain Parquet"
                .formatted(log.table, Cells.quote(path), log.reader));
      }
    }
  }

  /** Checks that a folder, given as a path or a URI, is not a partition of such a table. */
  public static void checkAbove(String folder, Lister lister) {
    Matcher table = WITHIN_TABLE.matcher(folder);
    if (!table.matches() || table.end(1) >= folder.length() - 1) {
      return;
    }
    for (String name : FOLDERS) {
      try {
        lister.list(
            table.group(1) + "/" + name,
            path -> {
              check(name + "/" + path);
              return !path.isEmpty();
            });
      } catch (IOException _) {
        // The caller need not be able to read anything but the folder itself.
      }
    }
  }
}
