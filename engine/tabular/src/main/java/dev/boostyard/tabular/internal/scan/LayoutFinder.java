package dev.boostyard.tabular.internal.scan;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;
import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Format;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import dev.boostyard.tabular.internal.csv.CsvHeader;
import dev.boostyard.tabular.internal.io.Limits;
import dev.boostyard.tabular.internal.layout.ColumnsByPlace;
import dev.boostyard.tabular.internal.layout.FileHeader;
import dev.boostyard.tabular.internal.layout.Layout;
import dev.boostyard.tabular.internal.layout.Part;
import dev.boostyard.tabular.internal.layout.SourceColumn;
import dev.boostyard.tabular.internal.libsvm.LibsvmParser;
import dev.boostyard.tabular.internal.parquet.ParquetPart;
import dev.boostyard.tabular.internal.text.TextFile;
import dev.boostyard.tabular.internal.text.TextSample;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the head of every file, and matches their columns by name. */
public final class LayoutFinder {
  private final List<Part> parts = new ArrayList<>();
  private final List<SourceColumn> columns = new ArrayList<>();
  private final Map<String, Integer> columnByName = new HashMap<>();
  private @Nullable FileHeader first;

  private LayoutFinder() {}

  public static Layout find(Sources sources, ReadSettings options, long maxBytes)
      throws IOException {
    var finder = new LayoutFinder();
    long knownBytes = 0;
    for (int position = 0; position < sources.files().size(); position++) {
      ByteSource file = sources.files().get(position);
      FileHeader head = head(file, options, maxBytes);
      if (head != null) {
        Map<String, String> folderCells = sources.folderCells(file);
        if (options.matchesByPlace && options.expected != null && !head.hasNames()) {
          head = ColumnsByPlace.name(file.name(), head, options.expected, folderCells.keySet());
        }
        finder.add(position, file, head, folderCells);
        FileHeader.Body body = head.body();
        knownBytes += body.extent() * (head.format() == Format.PARQUET ? body.rowBytes() : 1);
        if (knownBytes > maxBytes) {
          throw Limits.tooLarge(file.name(), maxBytes);
        }
      }
    }
    if (finder.first == null) {
      throw sources.noRows();
    }
    if (finder.columns.isEmpty()) {
      throw DATA.error(sources.name() + " has no column but an unnamed index");
    }
    var layout =
        new Layout(
            options,
            finder.first.format(),
            List.copyOf(finder.parts),
            List.copyOf(finder.columns),
            finder.first.notes(),
            finder.first.hasNames(),
            finder.first.titles());
    for (String name : options.types.keySet()) {
      if (!finder.columnByName.containsKey(name)) {
        throw layout.absent(name, "types:");
      }
    }
    return layout;
  }

  /** Null for a file with nothing in it. */
  private static @Nullable FileHeader head(ByteSource file, ReadSettings options, long maxBytes)
      throws IOException {
    if (file.size() == 0) {
      return null;
    }
    String magic;
    try (InputStream in = file.open(0, Math.min(file.size(), 4))) {
      magic = new String(in.readAllBytes(), ISO_8859_1);
    }
    if (options.format == null ? magic.equals("PAR1") : options.format == Format.PARQUET) {
      return ParquetPart.head(file, options, maxBytes);
    }
    if (magic.equals("PK\3\4")) {
      throw DATA.error(
          file.name() + " is a workbook or a zip archive; save the table as CSV, or unpack it");
    }
    var text = new TextFile(file, magic.startsWith("\37\213"), options.encoding, maxBytes);
    TextSample sample = TextSample.of(text, Objects.requireNonNullElse(options.skipRows, 0));
    if (sample.text().isBlank()) {
      return null;
    }
    boolean libsvm =
        options.format == null ? LibsvmParser.recognises(sample) : options.format == Format.LIBSVM;
    return libsvm ? LibsvmParser.head(sample) : CsvHeader.find(sample, options);
  }

  private void add(
      int position, ByteSource file, FileHeader head, Map<String, String> folderCells) {
    Limits.checkColumns(file.name(), head.fields().size());
    if (first == null) {
      first = head;
    } else if (head.format() != first.format()) {
      throw DATA.error(
          "%s is %s, but %s is %s; all parts need one format"
              .formatted(file.name(), head.format(), parts.getFirst().name(), first.format()));
    }
    Set<String> seen = new HashSet<>();
    List<Integer> columnOfField = new ArrayList<>();
    for (SourceColumn field : head.fields()) {
      if (!field.name().isEmpty() && !seen.add(field.name())) {
        throw COLUMN.error(
            "%s has two columns named %s; rename one or, if that line is not the header, set header or skip_rows"
                .formatted(file.name(), Cells.quote(field.name())));
      }
      columnOfField.add(field.name().isEmpty() ? Part.LEFT_OUT : match(file, field));
    }
    folderCells.keySet().removeAll(seen);
    folderCells.keySet().forEach(name -> match(file, SourceColumn.untyped(name)));
    for (SourceColumn column : columns) {
      if (!seen.contains(column.name()) && !folderCells.containsKey(column.name())) {
        throw mismatch(parts.getFirst().name(), column, file.name());
      }
    }
    if (!parts.isEmpty() && parts.getLast().columnOfField().equals(columnOfField)) {
      columnOfField = parts.getLast().columnOfField(); // Thousands of parts share one list.
    }
    parts.add(
        new Part(position, file.name(), file.size(), head.body(), columnOfField, folderCells));
  }

  private int match(ByteSource file, SourceColumn field) {
    if (parts.isEmpty()) {
      columnByName.put(field.name(), columns.size());
      columns.add(field);
    }
    Integer column = columnByName.get(field.name());
    if (column == null) {
      throw mismatch(file.name(), field, parts.getFirst().name());
    }
    columns.set(column, columns.get(column).and(field));
    return column;
  }

  private static InvalidInputException mismatch(String has, SourceColumn column, String lacks) {
    return COLUMN.error(
        "%s has column %s, but %s does not; all parts need the same columns"
            .formatted(has, Cells.quote(column.name()), lacks));
  }
}
