package dev.boostyard.tabular;

import static java.util.Objects.requireNonNull;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the cells of one column look like, over a stretch of rows. */
@SuppressWarnings("EnumOrdinal") // Counted per cell, and never stored.
final class Evidence {
  private static final CellKind[] KINDS = CellKind.values();
  private static final int SHOWN_CHARACTERS = 200;

  private final long[] counts = new long[KINDS.length];
  private final @Nullable Finding[] examples = new Finding[KINDS.length];

  /** The finite values' range. */
  double min = Double.POSITIVE_INFINITY;

  double max = Double.NEGATIVE_INFINITY;

  /** How many whole numbers are one more than the one before, as in a row counter. */
  long steps;

  private double firstInteger = Double.NaN;
  private double lastInteger = Double.NaN;

  /** The counts of the first categories, in order of appearance. */
  final Map<String, Long> categories = new LinkedHashMap<>();

  boolean hasMoreCategories;

  /** Counts cells, and tells whether their kind still lacks an example. */
  boolean add(CellKind kind, long cells) {
    counts[kind.ordinal()] += cells;
    return examples[kind.ordinal()] == null;
  }

  void setExample(CellKind kind, int part, long line, String text) {
    examples[kind.ordinal()] = new Finding(part, line, Cells.shorten(text, SHOWN_CHARACTERS));
  }

  void addValue(double value) {
    if (value < min && value != Double.NEGATIVE_INFINITY) {
      min = value;
    }
    if (value > max && value != Double.POSITIVE_INFINITY) {
      max = value;
    }
  }

  void addInteger(double value) {
    steps += value == lastInteger + 1 ? 1 : 0;
    firstInteger = Double.isNaN(firstInteger) ? value : firstInteger;
    lastInteger = value;
  }

  void addCategory(String name, long cells, int limit) {
    String shown = Cells.shorten(name, SHOWN_CHARACTERS);
    if (categories.size() < limit || categories.containsKey(shown)) {
      categories.merge(shown, cells, Long::sum);
    } else {
      hasMoreCategories = true;
    }
  }

  long count(CellKind kind) {
    return counts[kind.ordinal()];
  }

  long count(CellKind.Family family) {
    long count = 0;
    for (CellKind kind : KINDS) {
      count += kind.family == family ? count(kind) : 0;
    }
    return count;
  }

  boolean has(CellKind kind) {
    return count(kind) > 0;
  }

  /** The cells that are not missing. */
  long present() {
    return Arrays.stream(counts).sum() - count(CellKind.Family.NONE);
  }

  /** The first cell of a kind that occurs. */
  Finding example(CellKind kind) {
    return requireNonNull(examples[kind.ordinal()]);
  }

  /** The kind of the first cell that passes the test, if there is one. */
  Optional<CellKind> first(Predicate<CellKind> test) {
    return Stream.of(KINDS)
        .filter(kind -> has(kind) && test.test(kind))
        .min(Comparator.comparing(this::example, Finding.IN_FILE_ORDER));
  }

  /** Adds the stretch that follows this one; {@code relocate} renumbers its lines. */
  void append(Evidence next, UnaryOperator<Finding> relocate, int categoryLimit) {
    for (int kind = 0; kind < KINDS.length; kind++) {
      counts[kind] += next.counts[kind];
      Finding example = next.examples[kind];
      if (examples[kind] == null && example != null) {
        examples[kind] = relocate.apply(example);
      }
    }
    min = Math.min(min, next.min);
    max = Math.max(max, next.max);
    if (!Double.isNaN(next.firstInteger)) {
      addInteger(next.firstInteger);
      steps += next.steps;
      lastInteger = next.lastInteger;
    }
    next.categories.forEach((name, cells) -> addCategory(name, cells, categoryLimit));
    hasMoreCategories |= next.hasMoreCategories;
  }

  void write(DataOutputStream out) throws IOException {
    for (int kind = 0; kind < KINDS.length; kind++) {
      out.writeLong(counts[kind]);
      Wire.writeOptional(examples[kind], Finding::write, out);
    }
    for (double value : new double[] {min, max, firstInteger, lastInteger}) {
      out.writeDouble(value);
    }
    out.writeLong(steps);
    Wire.writeMap(categories, Wire::writeLong, out);
    out.writeBoolean(hasMoreCategories);
  }

  static Evidence read(DataInputStream in) throws IOException {
    var evidence = new Evidence();
    for (int kind = 0; kind < KINDS.length; kind++) {
      evidence.counts[kind] = in.readLong();
      evidence.examples[kind] = Wire.readOptional(in, Finding::read);
    }
    evidence.min = in.readDouble();
    evidence.max = in.readDouble();
    evidence.firstInteger = in.readDouble();
    evidence.lastInteger = in.readDouble();
    evidence.steps = in.readLong();
    evidence.categories.putAll(Wire.readMap(in, DataInputStream::readLong));
    evidence.hasMoreCategories = in.readBoolean();
    return evidence;
  }
}
