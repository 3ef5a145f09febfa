package dev.boostyard.tabular.internal.inference;

import dev.boostyard.engine.data.Input;
import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.tabular.Note;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.Format;
import dev.boostyard.tabular.internal.layout.Layout;
import dev.boostyard.tabular.internal.stats.ColumnStats;
import dev.boostyard.tabular.internal.stats.Occurrence;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the first cell that is not of the kind that its column holds, or is expected to hold. */
final class KindMismatches {
  private KindMismatches() {}

  static Optional<Note> first(Layout layout, String name, ColumnStats cells) {
    Input expected = layout.expected().input(name);
    ValueKind kind = expected.kind();
    boolean isExpected = kind != ValueKind.UNKNOWN && kind != ValueKind.CATEGORY;
    CellKind.Family family =
        layout.options().dateColumns.contains(name) && !isExpected
            ? CellKind.Family.DATE
            : isExpected ? familyOf(kind) : TypeInference.family(cells);
    Set<CellKind.Family> fitting = EnumSet.of(CellKind.Family.NONE, family);
    boolean isFlags = isExpected ? expected.takesBooleans() : cells.notZeroOrOne == null;
    if (isFlags && (family == CellKind.Family.NUMBER || family == CellKind.Family.BOOLEAN)) {
      fitting.addAll(List.of(CellKind.Family.NUMBER, CellKind.Family.BOOLEAN));
    }
    String wanted = describe(family) + (isExpected ? ", as the model expects" : "");
    CellKind mismatch = cells.first(each -> !fitting.contains(each.family)).orElse(null);
    if (mismatch == null) {
      return Optional.ofNullable(kind == ValueKind.BOOLEAN ? cells.notZeroOrOne : null)
          .map(
              cell ->
                  "%s is not %s; write true or false, or 1 or 0"
                      .formatted(layout.describe(name, cell), wanted))
          .map(Note::of);
    }
    long fits = fitting.stream().mapToLong(cells::count).sum() - cells.count(CellKind.Family.NONE);
    Occurrence example = cells.example(mismatch);
    Note remedy = remedy(layout, name, family, mismatch, example.text(), isExpected);
    return Optional.of(
        remedy.withText(
            "%s is not %s (%d of %d cells are not); %s%s"
                .formatted(
                    layout.describe(name, example),
                    wanted,
                    cells.present() - fits,
                    cells.present(),
                    remedy.text(),
                    layout.otherRemedies())));
  }

  private static CellKind.Family familyOf(ValueKind kind) {
    return switch (kind) {
      case BOOLEAN -> CellKind.Family.BOOLEAN;
      case DATE, TIMESTAMP -> CellKind.Family.DATE;
      case TIME, DURATION -> CellKind.Family.CLOCK;
      default -> CellKind.Family.NUMBER;
    };
  }

  private static String describe(CellKind.Family family) {
    return switch (family) {
      case BOOLEAN -> "true or false";
      case DATE -> "a date";
      case CLOCK -> "a time or a duration";
      default -> "a number";
    };
  }

  private static Note remedy(
      Layout layout,
      String name,
      CellKind.Family family,
      CellKind mismatch,
      String cell,
      boolean isExpected) {
    if (mismatch == CellKind.WITH_UNIT) {
      return Note.of("save it without the currency or percent sign");
    }
    boolean hasOptions = layout.format() != Format.JSON;
    if (!isExpected || !mismatch.family.hasValue()) {
      Note remedy =
          Note.of(
              "correct it, or %s if it means no value"
                  .formatted(hasOptions ? "list it in the option missing" : "write null"));
      // A comma would make two markers of the cell.
      return cell.contains(",") ? remedy : remedy.settledBy("missing", cell);
    }
    return switch (family) {
      case DATE ->
          Note.of(
                  "write it as 2024-01-31 or 2024-01-31T18:00:00Z"
                      + (hasOptions
                          ? ", or set types to %s:date if it is like 20240131".formatted(name)
                          : ""))
              .settledBy("types", name + ":date");
      case CLOCK -> Note.of("write it as 18:00:00 or P2DT6H");
      default -> Note.of("write it as in the training data");
    };
  }
}
