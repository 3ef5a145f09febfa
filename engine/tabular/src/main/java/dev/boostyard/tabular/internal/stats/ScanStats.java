package dev.boostyard.tabular.internal.stats;

import dev.boostyard.tabular.internal.io.Codec;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was learnt from a range of rows. Adjacent ranges add up, on one node or across all. */
public final class ScanStats {
  /** One per column of the layout, or none if no column was surveyed. */
  public final List<ColumnStats> columns = new ArrayList<>();

  public long rows;
  public long blankRows;
  public long totalsRows;
  public long joinedLines;
  public int sparseWidth;
  public long sparseEntries;

  /** The part in which the range ends, and how many of its lines the range has. */
  public int part = -1;

  public long lines;

  /** The range's last row, if it looks like a row of totals. */
  public @Nullable Occurrence closingTotals;

  /** Why the range ends early. */
  public @Nullable Occurrence failure;

  /** Whether that was for want of a closing quote, which a later chunk may hold. */
  public boolean endsInQuote;

  /** Adds the range that follows this one. Nothing counts after a failure. */
  public void append(ScanStats next, int categoryLimit) {
    if (failure != null) {
      return;
    }
    for (int column = 0; column < next.columns.size(); column++) {
      if (column == columns.size()) {
        columns.add(new ColumnStats());
      }
      columns.get(column).append(next.columns.get(column), this::relocate, categoryLimit);
    }
    if (next.rows > 0) {
      closingTotals = next.closingTotals == null ? null : relocate(next.closingTotals);
    }
    failure = next.failure == null ? null : relocate(next.failure);
    endsInQuote = next.endsInQuote;
    rows += next.rows;
    blankRows += next.blankRows;
    totalsRows += next.totalsRows;
    joinedLines += next.joinedLines;
    sparseWidth = Math.max(sparseWidth, next.sparseWidth);
    sparseEntries += next.sparseEntries;
    if (next.part >= 0) {
      lines = next.part == part ? lines + next.lines : next.lines;
      part = next.part;
    }
  }

  /** Counts the line of an occurrence in the next range from the start of this one. */
  Occurrence relocate(Occurrence occurrence) {
    return occurrence.part() == part && occurrence.line() > 0
        ? new Occurrence(part, lines + occurrence.line(), occurrence.text())
        : occurrence;
  }

  public void write(DataOutputStream out) throws IOException {
    Codec.writeList(columns, ColumnStats::write, out);
    for (long count : new long[] {rows, blankRows, totalsRows, joinedLines, lines}) {
      out.writeLong(count);
    }
    out.writeInt(sparseWidth);
    out.writeLong(sparseEntries);
    out.writeInt(part);
    Codec.writeOptional(closingTotals, Occurrence::write, out);
    Codec.writeOptional(failure, Occurrence::write, out);
    out.writeBoolean(endsInQuote);
  }

  public static ScanStats read(DataInputStream in) throws IOException {
    var stats = new ScanStats();
    stats.columns.addAll(Codec.readList(in, ColumnStats::read));
    stats.rows = in.readLong();
    stats.blankRows = in.readLong();
    stats.totalsRows = in.readLong();
    stats.joinedLines = in.readLong();
    stats.lines = in.readLong();
    stats.sparseWidth = in.readInt();
    stats.sparseEntries = in.readLong();
    stats.part = in.readInt();
    stats.closingTotals = Codec.readOptional(in, Occurrence::read);
    stats.failure = Codec.readOptional(in, Occurrence::read);
    stats.endsInQuote = in.readBoolean();
    return stats;
  }
}
