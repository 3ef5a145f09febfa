package dev.boostyard.tabular.internal.notes;

import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.tabular.Note;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.io.Advice;
import dev.boostyard.tabular.internal.layout.ColumnReading;
import dev.boostyard.tabular.internal.layout.Layout;
import dev.boostyard.tabular.internal.layout.SourceColumn;
import dev.boostyard.tabular.internal.scan.ScanResult;
import dev.boostyard.tabular.internal.stats.ScanStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a user should know about how their data was read. */
public final class Notes {
  private static final int MOST = 100;
  private static final int COLUMNS_NAMED = 5;

  private Notes() {}

  /** With advice on the wanted columns as features. */
  public static List<Note> forTraining(ScanResult scanResult, Schema wanted) {
    return of(scanResult, wanted, ColumnNotes::forTraining);
  }

  /** Only what may bear on a score: it is too late for advice on features. */
  public static List<String> forPrediction(ScanResult scanResult, Schema wanted) {
    return of(scanResult, wanted, ColumnNotes::forPrediction).stream().map(Note::text).toList();
  }

  public static boolean looksLikeId(ScanResult scanResult, int column) {
    return on(scanResult, column).looksLikeId();
  }

  private static ColumnNotes on(ScanResult scanResult, int column) {
    Layout layout = scanResult.layout();
    return new ColumnNotes(
        layout,
        layout.columns().get(column),
        scanResult.stats().columns.get(column),
        scanResult.readings().get(column));
  }

  private static List<Note> of(
      ScanResult scanResult, Schema wanted, Function<ColumnNotes, Stream<Note>> onColumn) {
    Layout layout = scanResult.layout();
    ScanStats stats = scanResult.stats();
    List<Note> notes = new ArrayList<>(layout.notes().stream().map(Advice::noteOf).toList());
    if (stats.blankRows > 0) {
      notes.add(Note.of("rows with nothing but delimiters were skipped: " + stats.blankRows));
    }
    if (stats.joinedLines > 0) {
      notes.add(
          Note.of(
              "headers and titles that joining files left among the rows were skipped: "
                  + stats.joinedLines));
    }
    if (stats.totalsRows > 0 && Objects.equals(layout.options().dropTotals, true)) {
      notes.add(Note.of("rows of totals were skipped: " + stats.totalsRows));
    }
    onLeaningColumns(scanResult, wanted).map(Note::of).ifPresent(notes::add);
    Set<Field> fields = Set.copyOf(wanted.fields());
    for (int column = 0; column < layout.columns().size(); column++) {
      SourceColumn source = layout.columns().get(column);
      ColumnReading reading = scanResult.readings().get(column);
      if (source.isIndex() && !layout.options().matchesByPlace) {
        notes.add(
            Note.of(
                    "column %s is the table's index, and so is no feature unless it is named as one"
                        .formatted(Cells.quote(source.name())))
                .about(source.name()));
      } else if (fields.contains(new Field(source.name(), reading.type()))) {
        onColumn
            .apply(on(scanResult, column))
            .forEach(note -> notes.add(note.about(source.name())));
      }
    }
    if (notes.size() > MOST) {
      int left = notes.size() - MOST;
      notes.subList(MOST, notes.size()).clear();
      notes.add(Note.of("and %d more notes".formatted(left)));
    }
    return List.copyOf(notes);
  }

  /** So that no score depends silently on other rows. */
  public static Optional<String> onLeaningColumns(ScanResult scanResult, Schema wanted) {
    List<String> names =
        IntStream.range(0, scanResult.readings().size())
            .filter(column -> scanResult.readings().get(column).leansOnOtherRows())
            .mapToObj(column -> scanResult.layout().columns().get(column).name())
            .filter(name -> wanted.fields().contains(Field.numeric(name)))
            .limit(COLUMNS_NAMED + 1)
            .map(Cells::quote)
            .toList();
    if (names.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "the model does not record the decimal mark or date order that other cells show for %s%s; a row may be read differently alone, unless decimal or date_order is set"
            .formatted(
                String.join(", ", names.subList(0, Math.min(COLUMNS_NAMED, names.size()))),
                names.size() > COLUMNS_NAMED ? " and more" : ""));
  }
}
