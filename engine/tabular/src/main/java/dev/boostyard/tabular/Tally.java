package dev.boostyard.tabular;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What was learnt from a stretch of rows. Adjacent stretches add up, on one node or across all. */
final class Tally {
  /** One per column of the layout, or none if no column was surveyed. */
  final List<Evidence> columns = new ArrayList<>();

  long rows;
  long blankRows;
  long totalsRows;
  long joinedLines;
  int sparseWidth;
  long sparseEntries;

  /** The part in which the stretch ends, and how many of its lines the stretch has. */
  int part = -1;

  long lines;

  /** The stretch's last row, if it looks like a row of totals. */
  @Nullable Finding closingTotals;

  /** Why the stretch ends early. */
  @Nullable Finding failure;

  /** Whether that was for want of a closing quote, which a later piece may hold. */
  boolean endsInQuote;

  /** Adds the stretch that follows this one. Nothing counts after a failure. */
  void append(Tally next, int categoryLimit) {
    if (failure != null) {
      return;
    }
    for (int column = 0; column < next.columns.size(); column++) {
      if (column == columns.size()) {
        columns.add(new Evidence());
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

  /** Counts the line of a finding in the next stretch from the start of this one. */
  Finding relocate(Finding finding) {
    return finding.part() == part && finding.line() > 0
        ? new Finding(part, lines + finding.line(), finding.text())
        : finding;
  }

  void write(DataOutputStream out) throws IOException {
    Wire.writeList(columns, Evidence::write, out);
    for (long count : new long[] {rows, blankRows, totalsRows, joinedLines, lines}) {
      out.writeLong(count);
    }
    out.writeInt(sparseWidth);
    out.writeLong(sparseEntries);
    out.writeInt(part);
    Wire.writeOptional(closingTotals, Finding::write, out);
    Wire.writeOptional(failure, Finding::write, out);
    out.writeBoolean(endsInQuote);
  }

  static Tally read(DataInputStream in) throws IOException {
    var tally = new Tally();
    tally.columns.addAll(Wire.readList(in, Evidence::read));
    tally.rows = in.readLong();
    tally.blankRows = in.readLong();
    tally.totalsRows = in.readLong();
    tally.joinedLines = in.readLong();
    tally.lines = in.readLong();
    tally.sparseWidth = in.readInt();
    tally.sparseEntries = in.readLong();
    tally.part = in.readInt();
    tally.closingTotals = Wire.readOptional(in, Finding::read);
    tally.failure = Wire.readOptional(in, Finding::read);
    tally.endsInQuote = in.readBoolean();
    return tally;
  }
}
