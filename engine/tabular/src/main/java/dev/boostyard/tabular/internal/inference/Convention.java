package dev.boostyard.tabular.internal.inference;

import static dev.boostyard.engine.data.ColumnType.NUMERIC;

import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.tabular.Note;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Format;
import dev.boostyard.tabular.internal.layout.Layout;
import dev.boostyard.tabular.internal.stats.ColumnStats;
import dev.boostyard.tabular.internal.stats.Occurrence;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Settles one {@link Ambiguity} for each column of a dataset. The first of these that tells, holds:
 *
 * <ol>
 *   <li>the option;
 *   <li>a cell of the column that can be read only one way;
 *   <li>training's record, unless the rest of the file is plainly written the other way;
 *   <li>for decimal marks without a record, the delimiter and the other columns.
 * </ol>
 */
final class Convention {
  private final Ambiguity ambiguity;
  private final Layout layout;
  private final List<ColumnStats> columns;
  private final @Nullable Boolean given;
  private final Signature expected;

  /** What training found in all its columns, if they agree. */
  private final @Nullable Boolean recordedForAll;

  /** The ways that some column of values shows. */
  private final Set<Boolean> shown = new HashSet<>();

  Convention(
      Ambiguity ambiguity, Layout layout, List<ColumnStats> columns, List<ColumnType> types) {
    this.ambiguity = ambiguity;
    this.layout = layout;
    this.columns = columns;
    given = ambiguity.given(layout.options());
    expected = layout.format() == Format.LIBSVM ? Signature.EMPTY : layout.expected();
    List<Boolean> recorded =
        expected.inputs().values().stream()
            .map(ambiguity::recorded)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    recordedForAll = recorded.size() == 1 ? recorded.getFirst() : null;
    for (int column = 0; column < columns.size(); column++) {
      for (boolean way : new boolean[] {false, true}) {
        if (types.get(column) == NUMERIC && columns.get(column).has(ambiguity.kindThatShows(way))) {
          shown.add(way);
        }
      }
    }
  }

  /** Whether an option or training says which way the column is written. */
  boolean isKnown(int column) {
    return given != null || recorded(column) != null;
  }

  private @Nullable Boolean recorded(int column) {
    Boolean own = ambiguity.recorded(expected.input(layout.columns().get(column).name()));
    return own != null ? own : recordedForAll;
  }

  /** Null if nothing tells. */
  @Nullable Boolean of(int column) {
    Boolean told = given != null ? given : ambiguity.shownBy(columns.get(column));
    if (told != null) {
      return told;
    }
    Boolean recorded = recorded(column);
    if (recorded != null) {
      return (shown.contains(recorded) || !looksWritten(!recorded)) ? recorded : null;
    }
    return ambiguity == Ambiguity.DECIMAL ? decimalCommaOfFile(columns.get(column)) : null;
  }

  private boolean looksWritten(boolean way) {
    // Programs separate fields with semicolons where numbers have commas, and else with commas.
    boolean hasOtherDelimiter =
        ambiguity == Ambiguity.DECIMAL
            && layout.format() == Format.CSV
            && layout.delimiter() == (way ? ';' : ',')
            && expected.delimiter() != null
            && expected.delimiter() != layout.delimiter();
    return shown.contains(way) || hasOtherDelimiter;
  }

  private @Nullable Boolean decimalCommaOfFile(ColumnStats cells) {
    boolean hasCommas = shown.contains(true);
    boolean mayHaveCommas = cells.has(CellKind.COMMA_OR_GROUPED);
    if (layout.delimiter() == ',') {
      boolean isOpen = hasCommas || (mayHaveCommas && layout.format() == Format.JSON);
      return isOpen ? null : false;
    }
    if (shown.size() == 1) {
      return hasCommas;
    }
    // Training may assume a point, since the model records it. Nothing would check a later guess.
    boolean mayAssume = layout.options().expected == null && cells.hasOpenNumbers();
    boolean isOpen = !mayAssume || hasCommas || mayHaveCommas || layout.delimiter() == ';';
    return isOpen ? null : false;
  }

  /** Whether other cells have settled the column against what one of its rows would get alone. */
  boolean leansOnOtherRows(int column) {
    Boolean way = of(column);
    if (way == null || given != null || layout.options().expected == null) {
      return false;
    }
    Boolean recorded = recorded(column);
    boolean isPoint = ambiguity == Ambiguity.DECIMAL && !way;
    boolean differs = recorded == null ? !isPoint : !recorded.equals(way);
    // Once a column has shown a point, the parser no longer tells 1.234 from 1.23.
    return differs && (isPoint || ambiguity.firstOpen(columns.get(column)).isPresent());
  }

  Optional<Note> problem(int column) {
    ColumnStats cells = columns.get(column);
    String name = layout.columns().get(column).name();
    Boolean way = of(column);
    if (way == null
        || (ambiguity == Ambiguity.DATE_ORDER
            && cells.has(CellKind.SHORT_YEAR)
            && !isKnown(column))) {
      String remedy = layout.format() == Format.JSON ? ambiguity.remedyInJson : ambiguity.remedy;
      String why =
          recorded(column) == null ? "" : ", and the rest is not written like the training data";
      return ambiguity
          .firstOpen(cells)
          .map(
              kind ->
                  "%s %s%s; %s"
                      .formatted(
                          layout.describe(name, cells.example(kind)), ambiguity.doubt, why, remedy))
          .map(text -> new Note(text, name, ambiguity.option, ambiguity.choices));
    }
    if (!cells.has(ambiguity.kindThatShows(!way))) {
      return Optional.empty();
    }
    String contrary = layout.describe(name, cells.example(ambiguity.kindThatShows(!way)));
    if (given != null) {
      return Optional.of(
          Note.of(
                  "%s does not fit %s=%s; change the cell or the option"
                      .formatted(
                          contrary,
                          ambiguity.option,
                          layout.options().toMap().get(ambiguity.option)))
              .settledBy(ambiguity.option));
    }
    Occurrence earlier = cells.example(ambiguity.kindThatShows(way));
    return Optional.of(
        Note.of(
            "%s is not written like %s (%s); write them alike%s"
                .formatted(
                    contrary,
                    Cells.quote(earlier.text()),
                    layout.where(earlier),
                    layout.otherRemedies())));
  }
}
