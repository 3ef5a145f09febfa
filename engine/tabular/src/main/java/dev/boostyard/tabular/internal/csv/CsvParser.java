package dev.boostyard.tabular.internal.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.boostyard.tabular.internal.blocks.BlockBuilder;
import dev.boostyard.tabular.internal.blocks.ColumnParser;
import dev.boostyard.tabular.internal.blocks.ParsedBlock;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.io.Limits;
import dev.boostyard.tabular.internal.io.MalformedLine;
import dev.boostyard.tabular.internal.layout.Part;
import dev.boostyard.tabular.internal.text.TextRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the fields of a chunk of CSV from FastCSV, and hands each to its column. */
public final class CsvParser extends CsvCallbackHandler<Boolean> {
  private static final char[][] TOTALS =
      Stream.of("total", "totals", "grand total", "sum")
          .map(String::toCharArray)
          .toArray(char[][]::new);

  private final BlockBuilder batch;
  private final @Nullable ColumnParser[] parsers;
  private final boolean[] mustBeEmpty;
  private final int requiredFields;
  private final boolean trimsAroundQuotes;
  private final boolean dropsTotals;

  private final JoinedLines joinedLines;
  private long line;
  private int field;
  private boolean isBlankSoFar;
  private boolean isWanted;

  /** The cells of a row that may be a header, which wait until the last has been seen. */
  private @Nullable List<String> held;

  private CsvParser(BlockBuilder batch, boolean trimsAroundQuotes) {
    this.batch = batch;
    this.trimsAroundQuotes = trimsAroundQuotes;
    parsers = batch.parsersByField();
    dropsTotals = Objects.equals(batch.options().dropTotals, true);
    Part part = batch.part();
    joinedLines = new JoinedLines(batch.layout(), part);
    mustBeEmpty = new boolean[parsers.length];
    int required = 0;
    for (int i = part.body().indexFields(); i < parsers.length; i++) {
      mustBeEmpty[i] = part.columnOfField().get(i) == Part.LEFT_OUT;
      required = mustBeEmpty[i] ? required : i + 1;
    }
    requiredFields = required;
  }

  static CsvReader.CsvReaderBuilder dialect(char delimiter) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .allowUnclosedQuote(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(4 * Limits.FIELD_CHARACTERS);
  }

  /** FastCSV is faster where it need not allow padding around quotes, so that is tried second. */
  public static ParsedBlock parse(TextRows chunk, Supplier<BlockBuilder> batches)
      throws IOException {
    try {
      return new CsvParser(batches.get(), false).parse(chunk);
    } catch (MalformedLine _) {
      return new CsvParser(batches.get(), true).parse(chunk);
    }
  }

  private ParsedBlock parse(TextRows chunk) throws IOException {
    var dialect =
        dialect(batch.part().body().delimiter()).trimWhitespacesAroundQuotes(trimsAroundQuotes);
    try (CsvReader<Boolean> reader = dialect.build(this, chunk.open())) {
      reader.forEach(_ -> {});
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (CsvParseException e) {
      throw explain(e);
    }
    return batch.build(line - 1);
  }

  private RuntimeException explain(CsvParseException e) {
    if (e.getCause() instanceof Error error) {
      throw error;
    }
    if (e.getCause() instanceof RuntimeException ours) {
      return ours;
    }
    String message = String.valueOf(e.getMessage());
    if (message.startsWith("Unclosed")) {
      return new MalformedLine(line, inField("a quote opens and never closes"), true);
    }
    return new MalformedLine(
        line,
        inField(
            message.startsWith("Unexpected")
                ? "text follows a closing quote; within quotes, write a quote as \"\""
                : Limits.FIELD_TOO_LONG));
  }

  private String inField(String cause) {
    return "in %s, %s".formatted(batch.describeField(field), cause);
  }

  @Override
  protected void beginRecord(long startingLineNumber) {
    line = startingLineNumber;
    field = 0;
    isBlankSoFar = true;
    isWanted = false;
  }

  @Override
  protected void addField(char[] text, int offset, int length, boolean quoted) {
    // Most fields of a large file are bare decimals, which need none of the checks below.
    ColumnParser parser = isWanted && field < parsers.length ? parsers[field] : null;
    if (parser == null || !parser.addDecimal(text, offset, offset + length)) {
      holdOrAdd(text, offset, length, quoted);
    }
    field++;
  }

  private void holdOrAdd(char[] text, int offset, int length, boolean quoted) {
    if (isBlankSoFar && held == null) {
      int from = Cells.trimStart(text, offset, offset + length);
      if (from < offset + length && joinedLines.mayStartWith(text, from, offset + length)) {
        held = new ArrayList<>(Collections.nCopies(field, ""));
      }
    }
    if (held == null) {
      addAnyField(text, offset, length, quoted);
      return;
    }
    String cell = new String(text, offset, length);
    if (!quoted && !trimsAroundQuotes && cell.strip().startsWith("\"")) {
      throw new MalformedLine(line, "padding stands before a quote");
    }
    held.add(cell);
  }

  private void release(List<String> cells) {
    if (joinedLines.includes(cells, line)) {
      batch.stats.joinedLines++;
      field = 0;
      return;
    }
    for (field = 0; field < cells.size(); field++) {
      addAnyField(
          cells.get(field).toCharArray(),
          0,
          cells.get(field).length(),
          !cells.get(field).isEmpty());
    }
  }

  private void addAnyField(char[] text, int offset, int length, boolean quoted) {
    int from = Cells.trimStart(text, offset, offset + length);
    int to = Cells.trimEnd(text, from, offset + length);
    if (from < to) {
      if (length > Limits.FIELD_CHARACTERS
          || field >= parsers.length
          || mustBeEmpty[field]
          || (text[from] == '"' && !quoted && !trimsAroundQuotes)) {
        throw refuseField(text, from, to, length);
      }
      if (isBlankSoFar) {
        beginRow(text, from, to);
      }
    } else if (quoted && parsers.length == 1 && isBlankSoFar) {
      beginRow(text, from, to); // This is how pandas writes a missing cell that is a whole row.
    }
    if (isWanted && field < parsers.length) {
      ColumnParser parser = parsers[field];
      if (parser != null) {
        parser.add(text, from, to, line);
      }
    }
  }

  private MalformedLine refuseField(char[] text, int from, int to, int length) {
    if (length > Limits.FIELD_CHARACTERS) {
      return new MalformedLine(line, inField(Limits.FIELD_TOO_LONG));
    }
    return new MalformedLine(
        line,
        "field %d, %s, belongs to no column; name its column, put text that holds the delimiter in quotes, or check delimiter and skip_rows"
            .formatted(field + 1, Cells.quote(new String(text, from, to - from))));
  }

  /** A row begins at its first filled cell, so that a blank one leaves no trace. */
  private void beginRow(char[] text, int from, int to) {
    isBlankSoFar = false;
    boolean isTotals = to > from && text[from] >= 'A' && isTotals(text, from, to);
    if (isTotals) {
      batch.stats.totalsRows++;
      if (dropsTotals) {
        return;
      }
    }
    batch.stats.closingTotals =
        isTotals ? batch.occurrence(line, new String(text, from, to - from)) : null;
    isWanted = batch.beginRow(line);
    for (int before = 0; isWanted && before < Math.min(field, parsers.length); before++) {
      ColumnParser parser = parsers[before];
      if (parser != null) {
        parser.add(text, from, from, line);
      }
    }
  }

  private static boolean isTotals(char[] text, int from, int to) {
    for (char[] word : TOTALS) {
      if (Cells.isWord(text, from, text[to - 1] == ':' ? to - 1 : to, word)) {
        return true;
      }
    }
    return false;
  }

  @Override
  protected Boolean buildRecord() {
    if (held != null) {
      release(held);
      held = null;
    }
    if (isBlankSoFar) {
      batch.stats.blankRows += field > 1 ? 1 : 0;
    } else if (isWanted && field < requiredFields) {
      throw new MalformedLine(
          line,
          "the row ends before %s, with %d of %d fields; complete or remove it, or check delimiter and skip_rows"
              .formatted(batch.describeField(field), field, requiredFields));
    }
    return true;
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return field;
  }

  @Override
  protected void setComment(char[] text, int offset, int length) {}

  @Override
  protected void setEmpty() {}
}
