package dev.boostyard.tabular;

import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.SparseRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects the rows of one block, whatever its format. */
final class BatchBuilder {
  final Tally tally = new Tally();
  private final Plan plan;
  private final Block block;
  private final Rows window;
  private final @Nullable ColumnParser[] parsers;
  private final SparseBuilder sparse = new SparseBuilder();
  private long rowsSeen;
  private long lastRowLine;

  /** Set by a parser of rows whose cells belong to no column. */
  String lastRowText = "";

  /**
   * Starts on a block whose row count may be an estimate.
   *
   * @param window which of its rows to take, counted from its first
   */
  BatchBuilder(Plan plan, Block block, Rows window) {
    this.plan = plan;
    this.block = block;
    this.window = window;
    int expectedRows = (int) window.within(0, block.rows()).size();
    List<SourceColumn> columns = plan.layout().columns();
    parsers = new ColumnParser[columns.size()];
    Map<Notation, CellScanner> scanners = new HashMap<>();
    for (int column = 0; column < parsers.length; column++) {
      if (plan.needs(columns.get(column))) {
        CellScanner scanner =
            scanners.computeIfAbsent(
                plan.readings().get(column).notation(),
                notation -> new CellScanner(options(), notation));
        parsers[column] = new ColumnParser(plan, column, block.part(), expectedRows, scanner);
      }
    }
  }

  Part part() {
    return plan.layout().parts().get(block.part());
  }

  Layout layout() {
    return plan.layout();
  }

  ReadOptions options() {
    return plan.layout().options();
  }

  /** Where each field of a row goes; null if nowhere. */
  @Nullable ColumnParser[] parsersByField() {
    List<Integer> columns = part().columnOfField();
    @Nullable ColumnParser[] byField = new ColumnParser[columns.size()];
    for (int field = 0; field < byField.length; field++) {
      byField[field] = columns.get(field) == Part.LEFT_OUT ? null : parsers[columns.get(field)];
    }
    return byField;
  }

  SparseBuilder sparse() {
    return sparse;
  }

  boolean hasField(String name) {
    return plan.layout().names().contains(name) && !part().folderCells().containsKey(name);
  }

  String describeField(int field) {
    List<Integer> columns = part().columnOfField();
    return field < columns.size() && columns.get(field) != Part.LEFT_OUT
        ? "column " + Cells.quote(plan.layout().columns().get(columns.get(field)).name())
        : "field " + (field + 1);
  }

  Finding finding(long line, String text) {
    return new Finding(block.part(), line, text);
  }

  /** Counts a row, and tells whether its cells are to be added. */
  boolean beginRow(long line) {
    boolean taken = window.contains(rowsSeen++);
    tally.rows += taken ? 1 : 0;
    lastRowLine = taken ? line : lastRowLine;
    return taken;
  }

  Batch build(long lines) {
    Map<String, Column> columns = new HashMap<>();
    Map<String, List<String>> texts = new HashMap<>();
    for (int column = 0; column < parsers.length; column++) {
      ColumnParser parser = parsers[column];
      if (parser != null) {
        String name = plan.layout().columns().get(column).name();
        String folderCell = part().folderCells().get(name);
        for (long row = 0; folderCell != null && row < tally.rows; row++) {
          parser.add(folderCell, 1);
        }
        Optional.ofNullable(parser.column()).ifPresent(cells -> columns.put(name, cells));
        Optional.ofNullable(parser.texts()).ifPresent(cells -> texts.put(name, cells));
      }
      if (plan.surveys()) {
        tally.columns.add(parser == null ? new Evidence() : parser.finish());
      }
    }
    tally.part = block.part();
    tally.lines = lines;
    tally.sparseWidth = sparse.width();
    SparseRows features = plan.layout().format() == Format.LIBSVM ? sparse.build() : null;
    tally.sparseEntries = features == null ? 0 : features.values().length;
    return new Batch(
        new Block(block.part(), block.from(), block.to(), tally.rows, lines),
        tally,
        columns,
        texts,
        features,
        finding(lastRowLine, lastRowText));
  }
}
