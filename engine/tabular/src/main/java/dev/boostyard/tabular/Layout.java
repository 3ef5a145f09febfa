package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Spelling;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A dataset's files and columns, as far as they are known without parsing its rows.
 *
 * @param hasNames false for text without a header
 * @param titles the filled cells of each row above the first file's header
 */
record Layout(
    ReadOptions options,
    Format format,
    List<Part> parts,
    List<SourceColumn> columns,
    List<String> notes,
    boolean hasNames,
    List<List<String>> titles) {
  Layout with(ReadOptions replacement) {
    return new Layout(replacement, format, parts, columns, notes, hasNames, titles);
  }

  Signature expected() {
    return requireNonNullElse(options.expected, Signature.EMPTY);
  }

  /** Ends the advice on a column's problem. What a model takes is no longer a matter of choice. */
  String otherRemedies() {
    return options.expected == null ? ", or make the column categorical, or ignore it" : "";
  }

  List<String> names() {
    return columns.stream().map(SourceColumn::name).toList();
  }

  char delimiter() {
    return parts.getFirst().body().delimiter();
  }

  /** Checks that the wanted columns exist and can be read at all. */
  void checkPresent(Schema wanted) {
    if (wanted.isSparse() != (format == Format.LIBSVM)) {
      throw DATA.error(
          "%s is %s, but %s are needed"
              .formatted(
                  parts.getFirst().name(),
                  format,
                  wanted.isSparse() ? "sparse rows, as in LIBSVM," : "named columns"));
    }
    requireReadable(wanted.names(), "wanted");
  }

  void checkKept(List<String> names) {
    requireReadable(names, "kept");
  }

  private void requireReadable(List<String> names, String role) {
    Map<String, SourceColumn> byName =
        columns.stream().collect(Collectors.toMap(SourceColumn::name, column -> column));
    for (String name : names) {
      SourceColumn column = byName.get(name);
      if (column == null) {
        throw absent(name, role);
      }
      if (column.refusal() != null) {
        throw COLUMN.error(column.refusal());
      }
    }
  }

  InvalidInputException absent(String name, String role) {
    return COLUMN.error(
        "%s column %s is not in %s%s"
            .formatted(
                role, Cells.quote(name), parts.getFirst().name(), Spelling.hint(name, names())));
  }

  /** Checks that every wanted column can be read as its type. */
  void check(Schema wanted, List<Reading> readings) {
    checkPresent(wanted);
    Set<Field> fields = Set.copyOf(wanted.fields());
    for (int column = 0; column < columns.size(); column++) {
      String problem = readings.get(column).problem();
      if (problem != null && fields.contains(Field.numeric(columns.get(column).name()))) {
        throw DATA.error(problem);
      }
    }
  }

  /** Names the place of a finding whose line counts from its part's first row. */
  String where(Finding finding) {
    if (format == Format.JSON) {
      return "rows[%d]".formatted(finding.line() - 1);
    }
    Part part = parts.get(finding.part());
    return "%s, %s %d"
        .formatted(
            part.name(),
            format == Format.PARQUET ? "row" : "line",
            part.body().firstLine() + finding.line() - 1);
  }

  /** Starts a message about a cell. */
  String describe(String column, Finding cell) {
    return "%s, column %s: %s"
        .formatted(where(cell), Cells.quote(column), Cells.quote(cell.text()));
  }

  InvalidInputException error(Finding failure) {
    return DATA.error(
        failure.line() == 0 ? failure.text() : where(failure) + ": " + failure.text());
  }

  void write(DataOutputStream out) throws IOException {
    options.write(out);
    Wire.writeText(format.name(), out);
    Wire.writeList(parts, Part::write, out);
    Wire.writeList(columns, SourceColumn::write, out);
    Wire.writeList(notes, Wire::writeText, out);
    out.writeBoolean(hasNames);
    Wire.writeList(titles, (title, to) -> Wire.writeList(title, Wire::writeText, to), out);
  }

  static Layout read(DataInputStream in) throws IOException {
    return new Layout(
        ReadOptions.read(in),
        Format.valueOf(Wire.readText(in)),
        Wire.readList(in, Part::read),
        Wire.readList(in, SourceColumn::read),
        Wire.readList(in, Wire::readText),
        in.readBoolean(),
        Wire.readList(in, from -> Wire.readList(from, Wire::readText)));
  }
}
