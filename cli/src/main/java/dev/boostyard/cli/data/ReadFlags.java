package dev.boostyard.cli.data;

import dev.boostyard.api.ApiJson;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.ReadOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to read a file. Every command that reads one has these flags. */
public final class ReadFlags {
  public static final String HEADING =
      "%nReading files (what is not given is found from the file):%n";

  private static final String MISSING = "missing";

  private final Map<String, String> options = new HashMap<>();

  @Option(
      names = "--format",
      order = 1,
      paramLabel = "NAME",
      description = "csv, tsv, libsvm or parquet.")
  void format(String value) {
    options.put("format", value);
  }

  @Option(
      names = "--header",
      order = 2,
      paramLabel = "true|false",
      description = "Whether the first row names the columns; if not, f0, f1, ...")
  void header(String value) {
    options.put("header", value);
  }

  @Option(
      names = "--delimiter",
      order = 3,
      paramLabel = "CHAR",
      description = "What separates fields.")
  void delimiter(String value) {
    options.put("delimiter", value);
  }

  @Option(names = "--encoding", order = 4, paramLabel = "NAME", description = "UTF-8 by default.")
  void encoding(String value) {
    options.put("encoding", value);
  }

  @Option(
      names = "--missing",
      order = 5,
      paramLabel = "TEXT",
      description = "More spellings of a missing value.")
  void missing(List<String> values) {
    options.compute(MISSING, (_, _) -> values.isEmpty() ? null : String.join(", ", values));
  }

  @Option(
      names = "--default-missing",
      order = 6,
      paramLabel = "true|false",
      description = "Whether NA, null and the like are missing too.")
  void defaultMissing(String value) {
    options.put("default_missing", value);
  }

  @Option(
      names = "--decimal",
      order = 7,
      paramLabel = "point|comma",
      description = "The decimal mark.")
  void decimal(String value) {
    options.put("decimal", value);
  }

  @Option(
      names = "--date-order",
      order = 8,
      paramLabel = "dmy|mdy",
      description = "How to read 01/02/2024.")
  void dateOrder(String value) {
    options.put("date_order", value);
  }

  @Option(
      names = "--skip-rows",
      order = 9,
      paramLabel = "N",
      description = "Lines before the table.")
  void skipRows(String value) {
    options.put("skip_rows", value);
  }

  @Option(
      names = "--totals",
      order = 10,
      paramLabel = "drop|keep",
      description = "For a last row of totals.")
  void totals(String value) {
    options.put("totals", value);
  }

  @Option(
      names = "--types",
      order = 11,
      paramLabel = "COL:TYPE,...",
      description = "Column types, such as zip:categorical,age:numeric,day:date.")
  void types(String value) {
    options.put("types", value);
  }

  /** A group of options is null where none of them was given. */
  public static ReadFlags orNone(@Nullable ReadFlags given) {
    return given == null ? new ReadFlags() : given;
  }

  public Map<String, String> checked() {
    return ReadOptions.of(options).toMap();
  }

  public DataReader reader(DataArgument data) {
    return data.reader().options(ReadOptions.of(options));
  }

  /** The same options for the service, checked here first for the sake of a clear error. */
  public dev.boostyard.api.ReadOptions forUpload() {
    Map<String, Object> fields = new HashMap<>(checked());
    fields.computeIfPresent(MISSING, (_, spellings) -> List.of(spellings));
    return ApiJson.mapper().convertValue(fields, dev.boostyard.api.ReadOptions.class);
  }

  public static Path existing(Path file) {
    if (!Files.exists(file)) {
      throw CommandException.badUsage(file + ": no such file");
    }
    if (!Files.isRegularFile(file) && !Files.isDirectory(file)) {
      throw CommandException.badUsage(
          file + " is a pipe or a device; save the data to a file first");
    }
    if (!Files.isReadable(file)) {
      throw CommandException.badUsage(file + ": permission denied");
    }
    return file;
  }
}
