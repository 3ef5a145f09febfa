package dev.boostyard.tabular.internal.inference;

import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.Input.DateOrder;
import dev.boostyard.engine.data.Input.DecimalMark;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import dev.boostyard.tabular.internal.stats.ColumnStats;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The two ways in which a cell can be open to two readings, and the cells that tell which. */
enum Ambiguity {
  DECIMAL(
      "decimal",
      List.of("point", "comma"),
      CellKind.COMMA,
      CellKind.POINT,
      "may be a fraction or have a thousands separator",
      "set decimal to point or comma",
      "the model has no decimal mark that settles it, so send it as a number"),
  DATE_ORDER(
      "date_order",
      List.of("dmy", "mdy"),
      CellKind.DAY_FIRST,
      CellKind.MONTH_FIRST,
      "does not say which is the day and which the month",
      "set date_order to dmy or mdy",
      "the model has no date_order that settles it, so write it as 2024-01-31");

  final String option;

  @SuppressWarnings("ImmutableEnumChecker") // List.of cannot be changed.
  final List<String> choices;

  private final CellKind showsYes;
  private final CellKind showsNo;
  final String doubt;
  final String remedy;

  /** A request's rows have no options. */
  final String remedyInJson;

  Ambiguity(
      String option,
      List<String> choices,
      CellKind showsYes,
      CellKind showsNo,
      String doubt,
      String remedy,
      String remedyInJson) {
    this.option = option;
    this.choices = choices;
    this.showsYes = showsYes;
    this.showsNo = showsNo;
    this.doubt = doubt;
    this.remedy = remedy;
    this.remedyInJson = remedyInJson;
  }

  /** Here and below, true stands for a decimal comma, or for the day first. */
  CellKind kindThatShows(boolean way) {
    return way ? showsYes : showsNo;
  }

  @Nullable Boolean given(ReadSettings options) {
    return this == DECIMAL ? options.decimalComma : options.dayFirst;
  }

  @Nullable Boolean recorded(Input input) {
    if (this == DECIMAL) {
      return input.decimal() == null ? null : input.decimal() == DecimalMark.COMMA;
    }
    DateOrder order = input.dateOrder();
    return (order == null || order == DateOrder.YYYYMMDD) ? null : order == DateOrder.DMY;
  }

  /** What the first cell that can be read only one way shows. */
  @Nullable Boolean shownBy(ColumnStats cells) {
    return cells
        .first(kind -> kind == showsYes || kind == showsNo)
        .map(kind -> kind == showsYes)
        .orElse(null);
  }

  /** The kind of the first cell that can be read both ways. */
  Optional<CellKind> firstOpen(ColumnStats cells) {
    return cells.first(
        kind ->
            this == DECIMAL
                ? kind == CellKind.POINT_OR_GROUPED || kind == CellKind.COMMA_OR_GROUPED
                : kind == CellKind.DAY_OR_MONTH || kind == CellKind.SHORT_YEAR);
  }
}
