package dev.boostyard.tabular.internal.stats;

import dev.boostyard.tabular.internal.io.Codec;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/** What the values of one column are like, over a range of rows. */
public final class ValueSummary {
  /** A number of less than this size can only widen the range. */
  public static final double LARGE = 99;

  /** From here on, a float may stand for several integers. */
  private static final double INEXACT = 1 << 24;

  /** Among so many values, some merge if it is at all common. */
  private static final int MOST_COMPARED = 4096;

  /** What people write for "no value" where a number is demanded. */
  private static final double[] SENTINELS = {
    -99,
    -99.9,
    -99.99,
    -999,
    -999.9,
    -999.99,
    -9999,
    -9999.9,
    -9999.99,
    -99_999,
    -999_999,
    -9_999_999,
    -99_999_999,
    -999_999_999,
    999,
    999.9,
    9999,
    9999.9,
    99_999,
    999_999,
    9_999_999,
    99_999_999,
    999_999_999
  };

  /** The finite values' range. */
  public double min = Double.POSITIVE_INFINITY;

  public double max = Double.NEGATIVE_INFINITY;

  /** Whether a value is infinite as a float. */
  public boolean hasInfinity;

  public boolean hasTimeOfDay;

  /** How often -999 and its like occur. */
  public final SortedMap<Double, Long> sentinels = new TreeMap<>();

  /** Two different values that are one float, the lower first; empty if none were found. */
  public double[] merged = {};

  /** The first large numbers or timestamps, by their floats, until two have merged. */
  private Map<Float, Double> byFloat = Map.of();

  public void addNumber(double value) {
    widen(value);
    if (Math.abs(value) >= LARGE) {
      addLarge(value);
    }
  }

  public void addDate(double days) {
    widen(days);
    hasTimeOfDay |= days != Math.rint(days);
    compare(days, MOST_COMPARED);
  }

  public void widen(double value) {
    if (value < min && value != Double.NEGATIVE_INFINITY) {
      min = value;
    }
    if (value > max && value != Double.POSITIVE_INFINITY) {
      max = value;
    }
  }

  private void addLarge(double value) {
    double size = Math.abs(value);
    if (size >= INEXACT) {
      if (Float.isInfinite((float) value)) {
        hasInfinity = true;
        return;
      }
      if (byFloat.size() < MOST_COMPARED) {
        compare(value, MOST_COMPARED);
      }
    }
    if ((long) size % 100 == 99) {
      for (double sentinel : SENTINELS) {
        if (value == sentinel || value == (float) sentinel) {
          sentinels.merge(sentinel, 1L, Long::sum);
        }
      }
    }
  }

  private void compare(double value, int limit) {
    if (merged.length > 0) {
      return;
    }
    Double earlier = byFloat.get((float) value);
    if (earlier == null && byFloat.size() < limit) {
      byFloat = byFloat.isEmpty() ? new LinkedHashMap<>() : byFloat;
      byFloat.put((float) value, value);
    } else if (earlier != null && earlier != value) {
      merged = new double[] {Math.min(earlier, value), Math.max(earlier, value)};
      byFloat = Map.of();
    }
  }

  /** Adds the range that follows this one, and keeps at most {@code limit} of their values. */
  void append(ValueSummary next, int limit) {
    min = Math.min(min, next.min);
    max = Math.max(max, next.max);
    hasInfinity |= next.hasInfinity;
    hasTimeOfDay |= next.hasTimeOfDay;
    next.sentinels.forEach((value, cells) -> sentinels.merge(value, cells, Long::sum));
    next.byFloat.values().forEach(value -> compare(value, Math.min(limit, MOST_COMPARED)));
    if (merged.length == 0 && next.merged.length > 0) {
      merged = next.merged;
      byFloat = Map.of();
    }
  }

  void write(DataOutputStream out) throws IOException {
    out.writeDouble(min);
    out.writeDouble(max);
    out.writeBoolean(hasInfinity);
    out.writeBoolean(hasTimeOfDay);
    Codec.writeList(
        sentinels.entrySet(),
        (sentinel, to) -> {
          to.writeDouble(sentinel.getKey());
          to.writeLong(sentinel.getValue());
        },
        out);
    Codec.writeList(DoubleStream.of(merged).boxed().toList(), Codec::writeDouble, out);
    Codec.writeList(byFloat.values(), Codec::writeDouble, out);
  }

  static ValueSummary read(DataInputStream in) throws IOException {
    var summary = new ValueSummary();
    summary.min = in.readDouble();
    summary.max = in.readDouble();
    summary.hasInfinity = in.readBoolean();
    summary.hasTimeOfDay = in.readBoolean();
    Codec.readList(in, from -> Map.entry(from.readDouble(), from.readLong()))
        .forEach(sentinel -> summary.sentinels.put(sentinel.getKey(), sentinel.getValue()));
    summary.merged =
        Codec.readList(in, DataInputStream::readDouble).stream()
            .mapToDouble(value -> value)
            .toArray();
    Codec.readList(in, DataInputStream::readDouble)
        .forEach(value -> summary.compare(value, MOST_COMPARED));
    return summary;
  }
}
