package dev.boostyard.tabular.internal.libsvm;

import dev.boostyard.tabular.internal.blocks.BlockBuilder;
import dev.boostyard.tabular.internal.blocks.ColumnParser;
import dev.boostyard.tabular.internal.blocks.ParsedBlock;
import dev.boostyard.tabular.internal.blocks.SparseBuilder;
import dev.boostyard.tabular.internal.cells.CellScanner;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Format;
import dev.boostyard.tabular.internal.cells.Notation;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import dev.boostyard.tabular.internal.io.Limits;
import dev.boostyard.tabular.internal.io.MalformedLine;
import dev.boostyard.tabular.internal.layout.FileHeader;
import dev.boostyard.tabular.internal.layout.SourceColumn;
import dev.boostyard.tabular.internal.text.TextRows;
import dev.boostyard.tabular.internal.text.TextSample;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses lines of {@code label[:weight] [qid:n] index:value ... [# comment]}. */
public final class LibsvmParser {
  private static final String LABEL = "label";
  private static final String WEIGHT = "weight";
  private static final String QID = "qid";
  private static final Pattern LABEL_TOKEN = Pattern.compile("[-+.\\d][-+.,:\\deE]*");
  private static final Pattern ENTRY_TOKEN = Pattern.compile("(qid|-?\\d+):[-+.\\w]+");

  private final BlockBuilder batch;
  private final @Nullable ColumnParser[] parsers;
  private final boolean hasWeights;
  private final boolean hasQueries;
  private final CellScanner scanner;
  private final SparseBuilder entries;

  private long line;
  private char[] text = new char[0];
  private int end;

  /**
   * The current token is {@code from} up to {@code to}; {@code colon} is {@code to} if it has none.
   */
  private int from;

  private int colon;
  private int to;

  private LibsvmParser(BlockBuilder batch) {
    this.batch = batch;
    parsers = batch.parsersByField();
    hasWeights = batch.hasField(WEIGHT);
    hasQueries = batch.hasField(QID);
    scanner = new CellScanner(batch.options(), Notation.assumed(ReadSettings.defaults()));
    entries = batch.sparse();
  }

  public static boolean recognises(TextSample sample) {
    String name = sample.file().source().name();
    return name.matches("(?i).*\\.(lib)?svm(\\.gz)?")
        || (rows(sample).limit(1).allMatch(row -> LABEL_TOKEN.matcher(row[0]).matches())
            && rows(sample)
                .allMatch(row -> row.length == 1 || ENTRY_TOKEN.matcher(row[1]).matches())
            && rows(sample).anyMatch(row -> row.length > 1));
  }

  /** The first row says whether there are weights and queries. Null for a file of comments. */
  public static @Nullable FileHeader head(TextSample sample) {
    String[] first = rows(sample).findFirst().orElse(null);
    if (first == null && sample.isWholeFile()) {
      return null;
    }
    List<String> names = new ArrayList<>(List.of(LABEL));
    List<String> notes = new ArrayList<>();
    if (first != null && first[0].contains(":")) {
      names.add(WEIGHT);
      notes.add(
          "what follows each label's colon is column 'weight'; name it as the weight to use it");
    }
    if (first != null && first.length > 1 && first[1].startsWith(QID + ":")) {
      names.add(QID);
    }
    return new FileHeader(
        Format.LIBSVM,
        sample.body(1, ',', 0),
        names.stream().map(SourceColumn::untyped).toList(),
        notes);
  }

  private static Stream<String[]> rows(TextSample sample) {
    return sample
        .text()
        .lines()
        .map(row -> row.split("#", 2)[0].strip())
        .filter(row -> !row.isEmpty())
        .limit(10)
        .map(row -> row.split("\\s+", 3));
  }

  public static ParsedBlock parse(TextRows chunk, Supplier<BlockBuilder> batches)
      throws IOException {
    var parser = new LibsvmParser(batches.get());
    try (var lines = new BufferedReader(chunk.open())) {
      for (String row = lines.readLine(); row != null; row = lines.readLine()) {
        parser.parseLine(row);
      }
    }
    return parser.batch.build(parser.line);
  }

  private void parseLine(String row) {
    line++;
    int comment = row.indexOf('#');
    end = comment < 0 ? row.length() : comment;
    text = row.toCharArray();
    to = 0;
    if (!nextToken() || !batch.beginRow(line)) {
      return;
    }
    batch.lastRowText = row;
    if (row.indexOf(',', from, to) >= 0) {
      throw malformed("holds several labels; save data with several labels as CSV or Parquet");
    }
    if (hasWeights != (colon < to)) {
      throw malformed(hasWeights ? "lacks the weight that the first row has" : "is not a label");
    }
    addCell(0, from, colon);
    if (hasWeights) {
      addCell(1, colon + 1, to);
    }
    boolean more = nextToken();
    if (hasQueries != (more && row.startsWith(QID + ":", from))) {
      throw new MalformedLine(line, "qid: must follow the label in every row or in none");
    }
    if (hasQueries) {
      addCell(parsers.length - 1, colon + 1, to);
      more = nextToken();
    }
    for (; more; more = nextToken()) {
      entries.add(feature(), value());
    }
    entries.endRow(line);
  }

  private boolean nextToken() {
    from = Cells.trimStart(text, to, end);
    colon = -1;
    for (to = from; to < end && text[to] > ' '; to++) {
      colon = colon < 0 && text[to] == ':' ? to : colon;
    }
    colon = colon < 0 ? to : colon;
    return from < to;
  }

  private void addCell(int field, int start, int stop) {
    ColumnParser parser = parsers[field];
    if (parser != null) {
      parser.add(text, start, stop, line);
    }
  }

  private int feature() {
    int feature = 0;
    int at = from;
    for (; at < colon && Cells.isDigit(text[at]); at++) {
      feature = 10 * feature + (text[at] - '0');
      if (feature >= Limits.SPARSE_FEATURES) {
        throw malformed("is past the limit of %d features".formatted(Limits.SPARSE_FEATURES));
      }
    }
    if (at == from || at < colon || colon + 1 >= to) {
      throw malformed("is not of the form index:value, with an index from 0");
    }
    return feature;
  }

  private float value() {
    return switch (scanner.scan(text, colon + 1, to)) {
      case PLAIN, ZERO_PADDED, POINT, POINT_OR_GROUPED, MISSING_WORD ->
          Cells.narrow(scanner.value());
      default -> throw malformed("has a value that is not a number");
    };
  }

  private MalformedLine malformed(String cause) {
    return new MalformedLine(line, Cells.quote(new String(text, from, to - from)) + " " + cause);
  }
}
