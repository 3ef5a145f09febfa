package dev.boostyard.cli.data;

import static java.util.stream.Collectors.joining;

import dev.boostyard.api.ColumnDescription;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetFile;
import dev.boostyard.api.DatasetPreview;
import dev.boostyard.api.DatasetStatus;
import dev.boostyard.api.Quantities;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.DatasetClient;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard datasets}. */
@Command(description = "See, upload and delete your team's datasets.")
public final class DatasetsCommand {
  private static final int CATEGORIES_NAMED = 3;

  private static DatasetClient datasets() {
    return BoostyardClient.create().datasets();
  }

  private static Listing<Dataset> table() {
    return new Listing<Dataset>()
        .column("ID", Dataset::id)
        .column("NAME", Dataset::filename)
        .column("STATUS", Dataset::status)
        .column("ROWS", Dataset::rows)
        .column("COLUMNS", dataset -> dataset.columns().size() + dataset.sparseFeatures())
        .column("SIZE", dataset -> Quantities.formatBytes(dataset.sizeBytes()))
        .column("CREATED", Dataset::createdAt)
        .column(
            "NOTE",
            dataset -> dataset.error() == null ? dataset.source() : dataset.error().message());
  }

  @Command(name = "list", description = "List datasets, newest first.")
  void list(@Mixin JsonFlag json) {
    table().print(datasets().list(), json.isSet());
  }

  @Command(name = "upload", description = "Add a dataset, and print its id.")
  void upload(
      @Parameters(arity = "1..*", paramLabel = "DATA", description = DataArgument.FORMS)
          List<String> data,
      @Option(names = "--by-reference", description = Inputs.BY_REFERENCE_HELP) boolean byReference,
      @Mixin JsonFlag json,
      @ArgGroup(validate = false, heading = ReadFlags.HEADING) @Nullable ReadFlags reading) {
    Display display = Display.standardError();
    var inputs =
        new Inputs(
            BoostyardClient.create(), ReadFlags.orNone(reading).forUpload(), byReference, display);
    Dataset dataset = inputs.send(new DataArgument(data));
    dataset.notes().forEach(display::say);
    json.print(dataset, () -> System.out.println(dataset.id()));
  }

  @Command(name = "show", description = "Show a dataset, and what its columns hold.")
  void show(@Parameters(paramLabel = "ID") String id, @Mixin JsonFlag json) {
    DatasetClient datasets = datasets();
    Dataset dataset = datasets.get(id);
    json.print(dataset, () -> describe(dataset, datasets));
  }

  private static void describe(Dataset dataset, DatasetClient datasets) {
    table().print(List.of(dataset), System.out);
    if (dataset.status() == DatasetStatus.READY) {
      System.out.println();
      new Listing<ColumnDescription>()
          .column("COLUMN", ColumnDescription::name)
          .column("TYPE", ColumnDescription::type)
          .column("MISSING", ColumnDescription::missingCount)
          .column("DISTINCT", ColumnDescription::distinctCount)
          .column("VALUES", DatasetsCommand::values)
          .print(datasets.describe(dataset.id()).columns(), System.out);
      dataset.notes().forEach(note -> System.out.println("note: " + Listing.text(note)));
    }
  }

  private static String values(ColumnDescription column) {
    if (column.min() != null && column.max() != null) {
      return plain(column.min()) + " to " + plain(column.max());
    }
    return column.topCategories().stream()
        .limit(CATEGORIES_NAMED)
        .map(top -> top.category() + " (" + top.count() + ")")
        .collect(joining(", "));
  }

  private static String plain(double number) {
    BigDecimal decimal = BigDecimal.valueOf(number).stripTrailingZeros();
    return decimal.scale() < 0 && Math.abs(number) < 1e15
        ? decimal.toPlainString()
        : decimal.toString();
  }

  @Command(name = "preview", description = "Show a dataset's first rows.")
  void preview(
      @Parameters(paramLabel = "ID") String id,
      @Option(
              names = "--rows",
              paramLabel = "N",
              defaultValue = "10",
              description = "10 by default.")
          int rows,
      @Mixin JsonFlag json) {
    DatasetPreview preview = datasets().preview(id, rows);
    var table = new Listing<List<String>>();
    IntStream.range(0, preview.columns().size())
        .forEach(i -> table.column(Listing.text(preview.columns().get(i)), row -> row.get(i)));
    json.print(preview, () -> table.print(preview.rows(), System.out));
  }

  @Command(name = "files", description = "List a dataset's files.")
  void files(@Parameters(paramLabel = "ID") String id, @Mixin JsonFlag json) {
    new Listing<DatasetFile>()
        .column("NAME", DatasetFile::name)
        .column("SIZE", file -> Quantities.formatBytes(file.sizeBytes()))
        .column("VERSION", DatasetFile::version)
        .print(datasets().listFiles(id), json.isSet());
  }

  @Command(name = "delete", description = "Delete datasets that no unfinished job needs.")
  void delete(@Parameters(arity = "1..*", paramLabel = "ID") List<String> ids) {
    Listing.deleteEach("dataset", ids, datasets()::delete);
  }
}
