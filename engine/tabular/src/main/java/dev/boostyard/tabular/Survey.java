package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static dev.boostyard.engine.data.ColumnType.NUMERIC;

import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.Signature.Headerless;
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
record Survey(Layout layout, Tally tally, List<Reading> readings) {
  /** Throws the tally's failure, if it has one. */
  static Survey of(Layout layout, Tally tally) {
    if (tally.failure != null) {
      throw layout.error(tally.failure);
    }
    return new Survey(layout, tally, TypeInference.readings(layout, tally.columns));
  }

  /** Goes by the first rows, which also settle what the markers of missing values are. */
  static Survey ofSample(Layout layout, Pass pass) {
    int largest =
        IntStream.range(0, layout.parts().size())
            .boxed()
            .max(Comparator.comparingLong(part -> layout.parts().get(part).body().extent()))
            .orElseThrow();
    Pass.Route route =
        (part, reader) -> {
          if (part == largest) {
            reader.readSample();
          }
        };
    Survey sample =
        of(layout, pass.run(Plan.survey(layout, TypeInference.assumed(layout)), route, _ -> {}));
    return sample.misreadsMarkers()
        ? ofSample(layout.with(layout.options().withCommasInMarkers()), pass)
        : sample;
  }

  /** Goes by all the rows, and refuses a dataset that has none or ends in doubt. */
  static Survey ofAll(Layout layout, Tally tally, Sources sources) {
    Survey survey = of(layout, tally);
    if (tally.rows == 0) {
      throw sources.noRows();
    }
    Finding totals = tally.closingTotals;
    boolean isRare =
        tally.totalsRows <= layout.parts().size() + tally.joinedLines
            && tally.rows > tally.totalsRows;
    if (totals != null && isRare && layout.options().dropTotals == null) {
      throw DATA.error(
          "%s: the last row starts with %s, like a row of totals; set totals to drop or keep"
              .formatted(layout.where(totals), Cells.quote(totals.text())));
    }
    if (survey.misreadsMarkers()) {
      throw DATA.error(
          "%s has decimal commas, so missing=%s may be meant with one; set decimal to comma, and put a space after a comma that separates markers"
              .formatted(sources.name(), layout.options().toMap().get("missing")));
    }
    return survey;
  }

  private boolean misreadsMarkers() {
    return layout.options().markersAreInDoubt()
        && IntStream.range(0, readings.size())
            .anyMatch(
                column ->
                    readings.get(column).type() == NUMERIC
                        && tally.columns.get(column).has(CellKind.COMMA));
  }

  /** Whether the earlier survey's readings gave the types and numbers of this one's. */
  boolean agreesWith(Survey earlier) {
    return hasNumbersOf(earlier)
        && IntStream.range(0, readings.size())
            .allMatch(column -> earlier.readings.get(column).type() == readings.get(column).type());
  }

  private boolean hasNumbersOf(Survey earlier) {
    return IntStream.range(0, readings.size())
        .allMatch(
            column ->
                earlier
                    .readings
                    .get(column)
                    .notation()
                    .agreesWith(readings.get(column).notation(), tally.columns.get(column)));
  }

  /** The survey by other expectations, unless the rows would have to be scanned again for it. */
  Optional<Survey> under(ReadOptions options) {
    ReadOptions scanned = layout.options();
    boolean hasDurations =
        layout.format() == Format.PARQUET
            && tally.columns.stream().anyMatch(cells -> cells.has(CellKind.DURATION));
    if (scanned.expected != null
        || !scanned.missing.isSameAs(options.missing)
        || (options.matchesByPlace && !layout.hasNames())
        || (options.countsDurations() && hasDurations)) {
      return Optional.empty();
    }
    return Optional.of(of(layout.with(options), tally)).filter(survey -> survey.hasNumbersOf(this));
  }

  Schema schema() {
    List<Field> fields =
        IntStream.range(0, readings.size())
            .mapToObj(
                column ->
                    new Field(layout.columns().get(column).name(), readings.get(column).type()))
            .toList();
    return new Schema(
        fields,
        layout.format() == Format.LIBSVM ? Math.max(1, tally.sparseWidth) : 0,
        signature(fields),
        layout.columns().stream()
            .filter(SourceColumn::isIndex)
            .map(SourceColumn::name)
            .collect(Collectors.toSet()));
  }

  /** The schema of a table of the wanted columns, with what they turned out to mean. */
  Schema describe(Schema wanted) {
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
   * What a schema that was chosen from this survey's expects; null if it says only what was found.
   */
  @Nullable Signature expectationOf(Schema wanted) {
    Signature signature = wanted.signature();
    boolean isNew =
        signature != null
            && !signature.equals(layout.options().expected)
            && !signature.equals(schema().signature());
    return isNew ? signature : null;
  }
}
