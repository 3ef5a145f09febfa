package dev.boostyard.tabular.internal.layout;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Spelling;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.tabular.Note;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Format;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import dev.boostyard.tabular.internal.io.Advice;
import dev.boostyard.tabular.internal.io.Codec;
import dev.boostyard.tabular.internal.stats.Occurrence;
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
public record Layout(
    ReadSettings options,
    Format format,
    List<Part> parts,
    List<SourceColumn> columns,
    List<String> notes,
    boolean hasNames,
    List<List<String>> titles) {
  public Layout with(ReadSettings replacement) {
    return new Layout(replacement, format, parts, columns, notes, hasNames, titles);
  }

  public Signature expected() {
    return requireNonNullElse(options.expected, Signature.EMPTY);
  }

  /** Ends the advice on a column's problem. What a model takes is no longer a matter of choice. */
  public String otherRemedies() {
    return options.expected == null ? ", or make the column categorical, or ignore it" : "";
  }

  public List<String> names() {
    return columns.stream().map(SourceColumn::name).toList();
  }

  public char delimiter() {
    return parts.getFirst().body().delimiter();
  }

  /** Checks that the wanted columns exist and can be read at all. */
  public void checkPresent(Schema wanted) {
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

  public void checkKept(List<String> names) {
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

  public InvalidInputException absent(String name, String role) {
    return COLUMN.error(
        "%s column %s is not in %s%s"
            .formatted(
                role, Cells.quote(name), parts.getFirst().name(), Spelling.hint(name, names())));
  }

  /** Checks that every wanted column can be read as its type. */
  public void check(Schema wanted, List<ColumnReading> readings) {
    checkPresent(wanted);
    Set<Field> fields = Set.copyOf(wanted.fields());
    for (int column = 0; column < columns.size(); column++) {
      Note problem = readings.get(column).problem();
      if (problem != null && fields.contains(Field.numeric(columns.get(column).name()))) {
        // Rows of JSON have no options, and their columns are the request's fields.
        throw format == Format.JSON
            ? DATA.errorIn(columns.get(column).name(), problem.text())
            : problem.error();
      }
    }
  }

  /** Names the place of an occurrence whose line counts from its part's first row. */
  public String where(Occurrence occurrence) {
    if (format == Format.JSON) {
      return "rows[%d]".formatted(occurrence.line() - 1);
    }
    Part part = parts.get(occurrence.part());
    return "%s, %s %d"
        .formatted(
            part.name(),
            format == Format.PARQUET ? "row" : "line",
            part.body().firstLine() + occurrence.line() - 1);
  }

  /** Starts a message about a cell. */
  public String describe(String column, Occurrence cell) {
    return "%s, column %s: %s"
        .formatted(where(cell), Cells.quote(column), Cells.quote(cell.text()));
  }

  public InvalidInputException error(Occurrence failure) {
    return Advice.noteOf(
            failure.line() == 0 ? failure.text() : where(failure) + ": " + failure.text())
        .error();
  }

  public void write(DataOutputStream out) throws IOException {
    options.write(out);
    Codec.writeText(format.name(), out);
    Codec.writeList(parts, Part::write, out);
    Codec.writeList(columns, SourceColumn::write, out);
    Codec.writeList(notes, Codec::writeText, out);
    out.writeBoolean(hasNames);
    Codec.writeList(titles, (title, to) -> Codec.writeList(title, Codec::writeText, to), out);
  }

  public static Layout read(DataInputStream in) throws IOException {
    return new Layout(
        ReadSettings.read(in),
        Format.valueOf(Codec.readText(in)),
        Codec.readList(in, Part::read),
        Codec.readList(in, SourceColumn::read),
        Codec.readList(in, Codec::readText),
        in.readBoolean(),
        Codec.readList(in, from -> Codec.readList(from, Codec::readText)));
  }
}
