package dev.boostyard.tabular.internal.scan;

import static dev.boostyard.engine.data.ColumnType.NUMERIC;

import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.Signature.Headerless;
import dev.boostyard.tabular.Note;
import dev.boostyard.tabular.internal.blocks.ReadPlan;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Format;
import dev.boostyard.tabular.internal.cells.MissingValues;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import dev.boostyard.tabular.internal.inference.TypeInference;
import dev.boostyard.tabular.internal.layout.ColumnReading;
import dev.boostyard.tabular.internal.layout.Layout;
import dev.boostyard.tabular.internal.layout.SourceColumn;
import dev.boostyard.tabular.internal.stats.Occurrence;
import dev.boostyard.tabular.internal.stats.ScanStats;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A dataset's layout, and what its rows have shown: all of them, or the first few. */
public record ScanResult(Layout layout, ScanStats stats, List<ColumnReading> readings) {
  /** Throws the scan's failure, if it had one. */
  public static ScanResult of(Layout layout, ScanStats stats) {
    if (stats.failure != null) {
      throw layout.error(stats.failure);
    }
    return new ScanResult(layout, stats, TypeInference.readings(layout, stats.columns));
  }

  /** Goes by the first rows, which also settle what the markers of missing values are. */
  public static ScanResult ofSample(Layout layout, ScanPass pass) {
    int largest =
        IntStream.range(0, layout.parts().size())
            .boxed()
            .max(Comparator.comparingLong(part -> layout.parts().get(part).body().extent()))
            .orElseThrow();
    ScanPass.Route route =
        (part, reader) -> {
          if (part == largest) {
            reader.readSample();
          }
        };
    ScanResult sample =
        of(
            layout,
            pass.run(ReadPlan.scanResult(layout, TypeInference.assumed(layout)), route, _ -> {}));
    return sample.misreadsMarkers()
        ? ofSample(layout.with(layout.options().withCommasInMarkers()), pass)
        : sample;
  }

  /** Goes by all the rows, and refuses a dataset that has none or ends in doubt. */
  public static ScanResult ofAll(Layout layout, ScanStats stats, Sources sources) {
    ScanResult scanResult = of(layout, stats);
    if (stats.rows == 0) {
      throw sources.noRows();
    }
    Occurrence totals = stats.closingTotals;
    boolean isRare =
        stats.totalsRows <= layout.parts().size() + stats.joinedLines
            && stats.rows > stats.totalsRows;
    if (totals != null && isRare && layout.options().dropTotals == null) {
      throw Note.of(
              "%s: the last row starts with %s, like a row of totals; set totals to drop or keep"
                  .formatted(layout.where(totals), Cells.quote(totals.text())))
          .settledBy("totals", "drop", "keep")
          .error();
    }
    if (scanResult.misreadsMarkers()) {
      throw Note.of(
              "%s has decimal commas, so missing=%s may be meant with one; set decimal to comma, and put a space after a comma that separates markers"
                  .formatted(sources.name(), layout.options().toMap().get("missing")))
          .settledBy("decimal", "comma")
          .error();
    }
    return scanResult;
  }

  private boolean misreadsMarkers() {
    return layout.options().markersAreInDoubt()
        && IntStream.range(0, readings.size())
            .anyMatch(
                column ->
                    readings.get(column).type() == NUMERIC
                        && stats.columns.get(column).has(CellKind.COMMA));
  }

  /** Whether the earlier scan's readings gave the types and numbers of this one's. */
  public boolean agreesWith(ScanResult earlier) {
    return hasNumbersOf(earlier)
        && IntStream.range(0, readings.size())
            .allMatch(column -> earlier.readings.get(column).type() == readings.get(column).type());
  }

  private boolean hasNumbersOf(ScanResult earlier) {
    return IntStream.range(0, readings.size())
        .allMatch(
            column ->
                stats
                    .columns
                    .get(column)
                    .readAlike(
                        earlier.readings.get(column).notation(), readings.get(column).notation()));
  }

  /** The result by other expectations, unless the rows would have to be scanned again for it. */
  public Optional<ScanResult> under(ReadSettings options) {
    ReadSettings scanned = layout.options();
    boolean hasDurations =
        layout.format() == Format.PARQUET
            && stats.columns.stream().anyMatch(cells -> cells.has(CellKind.DURATION));
    if (scanned.expected != null
        || !scanned.missing.isSameAs(options.missing)
        || (options.matchesByPlace && !layout.hasNames())
        || (options.countsDurations() && hasDurations)) {
      return Optional.empty();
    }
    return Optional.of(of(layout.with(options), stats))
        .filter(scanResult -> scanResult.hasNumbersOf(this));
  }

  public Schema schema() {
    List<Field> fields =
        IntStream.range(0, readings.size())
            .mapToObj(
                column ->
                    new Field(layout.columns().get(column).name(), readings.get(column).type()))
            .toList();
    return new Schema(
        fields,
        layout.format() == Format.LIBSVM ? Math.max(1, stats.sparseWidth) : 0,
        signature(fields),
        layout.columns().stream()
            .filter(SourceColumn::isIndex)
            .map(SourceColumn::name)
            .collect(Collectors.toSet()));
  }

  /** The schema of a table of the wanted columns, with what they turned out to mean. */
  public Schema describe(Schema wanted) {
    return wanted.withSignature(signature(wanted.fields()));
  }

  private Signature signature(List<Field> fields) {
    Map<String, Input> asNumbers = new HashMap<>();
    for (int column = 0; column < readings.size(); column++) {
      asNumbers.put(layout.columns().get(column).name(), readings.get(column).input());
    }
    Map<String, Input> inputs = new LinkedHashMap<>();
    for (Field field : fields) {
      inputs.put(
          field.name(),
          field.type() == NUMERIC
              ? asNumbers.getOrDefault(field.name(), Input.UNKNOWN)
              : Input.CATEGORY);
    }
    MissingValues missing = layout.options().missing;
    int width = layout.parts().getFirst().columnOfField().size();
    return new Signature(
        inputs,
        missing.markers,
        missing.usual,
        layout.format() == Format.CSV ? layout.delimiter() : null,
        layout.hasNames() ? null : new Headerless(width, List.of()));
  }

  /**
   * What a schema that was chosen from this scan's expects; null if it says only what was found.
   */
  public @Nullable Signature expectationOf(Schema wanted) {
    Signature signature = wanted.signature();
    boolean isNew =
        signature != null
            && !signature.equals(layout.options().expected)
            && !signature.equals(schema().signature());
    return isNew ? signature : null;
  }
}
