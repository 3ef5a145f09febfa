package dev.boostyard.tabular.internal.stats;

import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.data.ValueKind;
import dev.boostyard.tabular.internal.cells.CellKind;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Notation;
import dev.boostyard.tabular.internal.io.Codec;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the cells of one column look like, over a range of rows. */
public final class ColumnStats {
  private static final CellKind[] KINDS = CellKind.values();
  private static final int SHOWN_CHARACTERS = 200;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** The cells of one kind. A column has few kinds and a table may have very many columns. */
  private static final class Count {
    final CellKind kind;
    final @Nullable Count next;
    long cells;
    @Nullable Occurrence example;

    Count(CellKind kind, @Nullable Count next) {
      this.kind = kind;
      this.next = next;
    }
  }

  private @Nullable Count counts;

  public ValueSummary values = new ValueSummary();

  /** The first number that is neither 0 nor 1. */
  public @Nullable Occurrence notZeroOrOne;

  /** How many whole numbers are one more than the one before, as in a row counter. */
  public long steps;

  private double firstInteger = Double.NaN;
  private double lastInteger = Double.NaN;

  /** The counts of the first categories, in order of appearance. */
  public Map<String, Long> categories = Map.of();

  public boolean hasMoreCategories;

  /** Counts cells, and tells whether their kind still lacks an example. */
  public boolean add(CellKind kind, long cells) {
    Count counted = countOf(kind);
    counted.cells += cells;
    return counted.example == null;
  }

  private Count countOf(CellKind kind) {
    Count found = find(kind);
    if (found == null) {
      found = new Count(kind, counts);
      counts = found;
    }
    return found;
  }

  private @Nullable Count find(CellKind kind) {
    Count counted = counts;
    while (counted != null && counted.kind != kind) {
      counted = counted.next;
    }
    return counted;
  }

  public void setExample(CellKind kind, int part, long line, String text) {
    countOf(kind).example = new Occurrence(part, line, Cells.shorten(text, SHOWN_CHARACTERS));
  }

  /** Whether this number is the first to show that the column holds more than 0 and 1. */
  public boolean endsZeroOrOne(double number) {
    return notZeroOrOne == null && number != 0 && number != 1;
  }

  public void setNotZeroOrOne(int part, long line, String text) {
    notZeroOrOne = new Occurrence(part, line, Cells.shorten(text, SHOWN_CHARACTERS));
  }

  public void addInteger(double value) {
    steps += value == lastInteger + 1 ? 1 : 0;
    if (Double.isNaN(firstInteger)) {
      firstInteger = value;
    }
    lastInteger = value;
  }

  /**
   * Counts plain numbers or booleans, and NaN as empty, up to the first that would be kept as an
   * example. Returns where it stopped.
   */
  public int addOrdinary(double[] cells, int from, int to, CellKind kind) {
    boolean knowsEmpty = has(CellKind.EMPTY);
    boolean knowsOthers = notZeroOrOne != null;
    double last = lastInteger;
    int stepped = 0;
    int empty = 0;
    int row = from;
    for (; row < to; row++) {
      double value = cells[row];
      if (Double.isNaN(value)) {
        if (!knowsEmpty) {
          break;
        }
        empty++;
        continue;
      }
      // Flags and counts would mispredict a comparison, so these go by arithmetic.
      if (!knowsOthers && value * (value - 1) != 0) {
        break;
      }
      stepped += (int) ((Double.doubleToRawLongBits(Math.abs(value - (last + 1))) - 1) >>> 63);
      last = value;
      values.addNumber(value);
    }
    add(kind, row - from - empty);
    if (empty > 0) {
      add(CellKind.EMPTY, empty);
    }
    if (kind == CellKind.PLAIN) {
      steps += stepped;
      lastInteger = last;
    }
    return row;
  }

  /** As {@link #addOrdinary}, for at least one cell, of which each is 0 or 1. Counts the ones. */
  public int addFlags(byte[] flags, int from, int to, CellKind kind) {
    int count = to - from;
    int ones = flags[from];
    int stepped = flags[from] == lastInteger + 1 ? 1 : 0;
    int row = from + 1;
    for (; row <= to - Long.BYTES; row += Long.BYTES) {
      long word = (long) WORD.get(flags, row);
      ones += Long.bitCount(word);
      stepped += Long.bitCount(word & ~(long) WORD.get(flags, row - 1));
    }
    for (; row < to; row++) {
      ones += flags[row];
      stepped += flags[row] & ~flags[row - 1];
    }
    values.widen(ones == count ? 1 : 0);
    values.widen(ones == 0 ? 0 : 1);
    add(kind, count);
    if (kind == CellKind.PLAIN) {
      steps += stepped;
      lastInteger = flags[to - 1];
    }
    return ones;
  }

  public void addCategory(String name, long cells, int limit) {
    String shown = Cells.shorten(name, SHOWN_CHARACTERS);
    if (categories.isEmpty()) {
      categories = new LinkedHashMap<>();
    }
    if (categories.size() < limit || categories.containsKey(shown)) {
      categories.merge(shown, cells, Long::sum);
    } else {
      hasMoreCategories = true;
    }
  }

  public long count(CellKind kind) {
    Count counted = find(kind);
    return counted == null ? 0 : counted.cells;
  }

  public long count(CellKind.Family family) {
    long count = 0;
    for (Count each = counts; each != null; each = each.next) {
      count += each.kind.family == family ? each.cells : 0;
    }
    return count;
  }

  public boolean has(CellKind kind) {
    return count(kind) > 0;
  }

  /** Whether some number, such as 1.234, can be read two ways. */
  public boolean hasOpenNumbers() {
    return has(CellKind.POINT_OR_GROUPED) || has(CellKind.COMMA_OR_GROUPED);
  }

  /** Whether these cells, scanned by one notation, come out the same by the other. */
  public boolean readAlike(Notation one, Notation other) {
    boolean hasOpenDates = has(CellKind.DAY_OR_MONTH) || has(CellKind.SHORT_YEAR);
    boolean readsWordsAlike =
        one.expected() == other.expected() || other.expected() == ValueKind.CATEGORY;
    return (one.decimalComma() == other.decimalComma() || !hasOpenNumbers())
        && ((one.dayFirst() == other.dayFirst() && one.orderIsGiven() == other.orderIsGiven())
            || !hasOpenDates)
        && one.compactDates() == other.compactDates()
        && (readsWordsAlike || !has(CellKind.TEXT));
  }

  /** The cells that are not missing. */
  public long present() {
    long count = 0;
    for (Count each = counts; each != null; each = each.next) {
      count += each.kind.family == CellKind.Family.NONE ? 0 : each.cells;
    }
    return count;
  }

  /** The first cell of a kind that occurs. */
  public Occurrence example(CellKind kind) {
    return requireNonNull(requireNonNull(find(kind)).example);
  }

  /** The kind of the first cell that passes the test, if there is one. */
  public Optional<CellKind> first(Predicate<CellKind> test) {
    CellKind first = null;
    for (CellKind kind : KINDS) {
      if (has(kind)
          && test.test(kind)
          && (first == null
              || Occurrence.IN_FILE_ORDER.compare(example(kind), example(first)) < 0)) {
        first = kind;
      }
    }
    return Optional.ofNullable(first);
  }

  /** Adds the range that follows this one; {@code relocate} renumbers its lines. */
  public void append(ColumnStats next, UnaryOperator<Occurrence> relocate, int categoryLimit) {
    for (Count each = next.counts; each != null; each = each.next) {
      if (add(each.kind, each.cells) && each.example != null) {
        countOf(each.kind).example = relocate.apply(each.example);
      }
    }

    values.append(next.values, categoryLimit);
    if (notZeroOrOne == null && next.notZeroOrOne != null) {
      notZeroOrOne = relocate.apply(next.notZeroOrOne);
    }
    if (!Double.isNaN(next.firstInteger)) {
      addInteger(next.firstInteger);
      steps += next.steps;
      lastInteger = next.lastInteger;
    }
    next.categories.forEach((name, cells) -> addCategory(name, cells, categoryLimit));
    hasMoreCategories |= next.hasMoreCategories;
  }

  void write(DataOutputStream out) throws IOException {
    for (CellKind kind : KINDS) {
      out.writeLong(count(kind));
      if (has(kind)) {
        Codec.writeOptional(countOf(kind).example, Occurrence::write, out);
      }
    }

    values.write(out);
    Codec.writeOptional(notZeroOrOne, Occurrence::write, out);
    out.writeDouble(firstInteger);
    out.writeDouble(lastInteger);
    out.writeLong(steps);
    Codec.writeMap(categories, Codec::writeLong, out);
    out.writeBoolean(hasMoreCategories);
  }

  static ColumnStats read(DataInputStream in) throws IOException {
    var columnStats = new ColumnStats();
    for (CellKind kind : KINDS) {
      long cells = in.readLong();
      if (cells > 0) {
        columnStats.add(kind, cells);
        columnStats.countOf(kind).example = Codec.readOptional(in, Occurrence::read);
      }
    }

    columnStats.values = ValueSummary.read(in);
    columnStats.notZeroOrOne = Codec.readOptional(in, Occurrence::read);
    columnStats.firstInteger = in.readDouble();
    columnStats.lastInteger = in.readDouble();
    columnStats.steps = in.readLong();
    columnStats.categories = Codec.readMap(in, DataInputStream::readLong);
    columnStats.hasMoreCategories = in.readBoolean();
    return columnStats;
  }
}
