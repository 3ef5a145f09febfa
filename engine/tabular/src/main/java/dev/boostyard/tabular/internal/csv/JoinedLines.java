package dev.boostyard.tabular.internal.csv;

import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.CellScanner;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Notation;
import dev.boostyard.tabular.internal.io.MalformedLine;
import dev.boostyard.tabular.internal.layout.Layout;
import dev.boostyard.tabular.internal.layout.Part;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Recognises the lines that joining files leaves among their rows: each file's header and titles,
 * and the banner that {@code head} and {@code tail} print.
 */
final class JoinedLines {
  private static final Pattern BANNER = Pattern.compile("==> .* <==");

  /** By field; empty for an index. */
  private final List<String> header = new ArrayList<>();

  private final List<List<String>> titles;
  private final Set<String> openings = new HashSet<>();

  /** The first characters of those, which rules out most rows at once. */
  private final BitSet initials = new BitSet();

  JoinedLines(Layout layout, Part part) {
    titles = layout.titles();
    for (int column : part.columnOfField()) {
      header.add(column == Part.LEFT_OUT ? "" : layout.columns().get(column).name());
    }
    // A header of numbers, such as 0,1, cannot be told from a row.
    var scanner = new CellScanner(layout.options(), Notation.assumed(layout.options()));
    if (layout.hasNames()
        && header.stream().anyMatch(name -> scanner.scan(name).family == CellKind.Family.TEXT)) {
      openings.addAll(header);
      openings.add(CsvHeader.PANDAS_INDEX);
      openings.remove("");
    }
    titles.forEach(title -> openings.add(title.getFirst()));
    openings.forEach(opening -> initials.set(opening.charAt(0)));
    initials.set('=');
    initials.set('"');
  }

  /** Whether a row with this first filled cell may be such a line. */
  boolean mayStartWith(char[] text, int from, int to) {
    if (!initials.get(text[from])) {
      return false;
    }
    String cell = unquoted(new String(text, from, to - from));
    return openings.contains(cell) || BANNER.matcher(cell).matches();
  }

  /** Throws for a header in another order, since the rows below it would be read wrongly. */
  boolean includes(List<String> row, long line) {
    List<String> cells = row.stream().map(JoinedLines::unquoted).toList();
    List<String> filled = cells.stream().filter(cell -> !cell.isEmpty()).toList();
    if (titles.contains(filled)
        || (filled.size() == 1 && BANNER.matcher(filled.getFirst()).matches())) {
      return true;
    }
    if (isHeader(cells) || isHeader(Stream.concat(Stream.of(""), cells.stream()).toList())) {
      return true;
    }
    long names = filled.stream().distinct().filter(openings::contains).count();
    if (names == filled.size() && names > 1 && 2 * names > header.size()) {
      throw new MalformedLine(
          line,
          "this is the header of another file, whose columns differ or stand in another order; give"
              + " the files as the parts of one dataset, without joining them");
    }
    return false;
  }

  private boolean isHeader(List<String> cells) {
    for (int field = 0; field < header.size(); field++) {
      String name = header.get(field);
      String cell = field < cells.size() ? cells.get(field) : "";
      boolean isUnnamed = cell.isEmpty() && name.equals("f" + field);
      if (!name.isEmpty() && !name.equals(cell) && !isUnnamed) {
        return false;
      }
    }
    return true;
  }

  /** After the byte-order mark of a joined file, the parser takes quotes for text. */
  private static String unquoted(String cell) {
    String text = Cells.clean(cell);
    boolean isQuoted = text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
    return isQuoted ? text.substring(1, text.length() - 1) : text;
  }
}
