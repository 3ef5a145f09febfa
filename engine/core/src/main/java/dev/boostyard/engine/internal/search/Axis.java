package dev.boostyard.engine.internal.search;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.IntStream;

/** One searched parameter. A <i>position</i> on it runs from 0 to 1. */
sealed interface Axis {

  Object valueAt(double position);

  /** The inverse of {@link #valueAt}; for a value that the axis lacks, as near as it gets. */
  double positionOf(Object value);

  /** The values of a grid, where a range may have so many. */
  List<Object> grid(int points);

  default double distance(double position, double other) {
    return Math.abs(position - other);
  }

  /** Real values keep three digits, so that they are easy to read and to pass on. */
  record Interval(double min, double max, boolean log, boolean integer) implements Axis {
    private static final MathContext DIGITS = new MathContext(3);

    @Override
    public Object valueAt(double position) {
      return rounded(between(min - slack(), max + slack(), position));
    }

    @Override
    public double positionOf(Object value) {
      double number = Math.clamp(((Number) value).doubleValue(), min, max);
      double from = scaled(min - slack());
      return (scaled(number) - from) / (scaled(max + slack()) - from);
    }

    @Override
    public List<Object> grid(int points) {
      return IntStream.range(0, points)
          .mapToObj(i -> rounded(between(min, max, i / (points - 1.0))))
          .distinct()
          .toList();
    }

    /** The end integers get as much of the axis as the others. */
    private double slack() {
      return integer ? 0.5 : 0;
    }

    private double between(double from, double to, double share) {
      double scaled = scaled(from) + share * (scaled(to) - scaled(from));
      return log ? StrictMath.exp(scaled) : scaled;
    }

    private double scaled(double value) {
      return log ? StrictMath.log(value) : value;
    }

    private Object rounded(double value) {
      if (integer) {
        return Math.clamp(Math.round(value), (int) min, (int) max);
      }
      boolean isNarrow = max - min < 0.1 * Math.abs(max);
      double brief = new BigDecimal(value, isNarrow ? MathContext.DECIMAL32 : DIGITS).doubleValue();
      return Math.clamp(brief, min, max);
    }
  }

  /** Numbers ascend, and are the nearer the fewer lie between them. Other values have no order. */
  record Options(List<Object> values) implements Axis {

    @Override
    public Object valueAt(double position) {
      return values.get(indexAt(position));
    }

    @Override
    public double positionOf(Object value) {
      int index = Math.max(0, values.indexOf(value));
      for (int i = 0; value instanceof Number wanted && i < values.size(); i++) {
        index = gap(i, wanted) < gap(index, wanted) ? i : index;
      }
      return (index + 0.5) / values.size();
    }

    @Override
    public List<Object> grid(int points) {
      return values;
    }

    @Override
    public double distance(double position, double other) {
      return values.getFirst() instanceof Number
          ? Math.abs(position - other)
          : indexAt(position) == indexAt(other) ? 0 : 0.5;
    }

    private int indexAt(double position) {
      return Math.min((int) (position * values.size()), values.size() - 1);
    }

    private double gap(int index, Number wanted) {
      return Math.abs(((Number) values.get(index)).doubleValue() - wanted.doubleValue());
    }
  }
}
