package dev.boostyard.engine;

import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Seeded feature columns of the kinds that take different paths, and a signal to learn in them. */
public final class Samples {
  private final Random random;
  private final double[] signal;
  private final Table.Builder table = Table.builder();

  public Samples(int rows, Random random) {
    this.random = random;
    this.signal = new double[rows];
  }

  public static float[] floats(int size, IntToDoubleFunction value) {
    float[] values = new float[size];
    for (int i = 0; i < size; i++) {
      values[i] = (float) value.applyAsDouble(i);
    }
    return values;
  }

  /** Features x0, x1, …, whose kinds follow from {@code shape} alone. */
  public Samples dense(int features, long shape) {
    var kinds = new Random(shape);
    for (int feature = 0; feature < features; feature++) {
      double missing =
          new double[] {0, 0, 0, 0.2, 0.2, 0.9, 1}[kinds.nextInt(feature == 0 ? 5 : 7)];
      int kind = kinds.nextInt(7);
      if (kind < 2) {
        addCategories(
            "x" + feature,
            new int[] {1, 2, 3, 8, 40, 300}[kinds.nextInt(6)],
            missing,
            kind == 0 ? "" : "é");
      } else {
        addNumbers("x" + feature, kind, missing);
      }
    }
    return this;
  }

  public Samples sparse(int width, int entriesPerRow) {
    int[][] features = new int[signal.length][];
    Arrays.setAll(
        features,
        _ ->
            random
                .ints(random.nextInt(2 * entriesPerRow + 1), 0, width)
                .map(f -> random.nextBoolean() ? f % 8 : f)
                .distinct()
                .sorted()
                .toArray());
    int[] offsets = new int[signal.length + 1];
    Arrays.setAll(offsets, row -> row == 0 ? 0 : offsets[row - 1] + features[row - 1].length);
    int[] entries = Arrays.stream(features).flatMapToInt(Arrays::stream).toArray();
    float[] values =
        floats(
            entries.length, i -> entries[i] % 2 == 0 ? random.nextInt(3) : random.nextGaussian());
    for (int row = 0; row < signal.length; row++) {
      signal[row] =
          IntStream.range(offsets[row], offsets[row + 1])
                  .filter(i -> entries[i] < 8)
                  .mapToDouble(i -> values[i] - 0.5)
                  .sum()
              / 2;
    }
    table.sparse(width, new SparseRows(offsets, entries, values));
    return this;
  }

  /** What the features say of a row, plus noise: roughly from -3 to 3. */
  public double noisySignal(int row) {
    return Math.clamp(signal[row] + random.nextGaussian() / 2, -3, 3);
  }

  /** Adds a column that is no feature. */
  public Samples with(String name, IntToDoubleFunction value) {
    table.numbers(name, floats(signal.length, value));
    return this;
  }

  public Table.Builder table() {
    return table;
  }

  private void addNumbers(String name, int kind, double missing) {
    float[] values =
        floats(signal.length, _ -> random.nextDouble() < missing ? Double.NaN : number(kind));
    for (int row = 0; row < signal.length; row++) {
      signal[row] += Float.isNaN(values[row]) ? 0.1 : StrictMath.sin(values[row]) / 2;
    }
    table.numbers(name, values);
  }

  private double number(int kind) {
    return switch (kind) {
      case 2 -> random.nextInt(5) - 2;
      case 3 ->
          random.nextInt(10) < 8 ? (random.nextBoolean() ? 0.0 : -0.0) : random.nextGaussian();
      case 4 -> Math.min(1, random.nextGaussian()); // The largest value is frequent.
      case 5 -> Math.scalb(random.nextGaussian(), random.nextInt(-140, 120));
      default -> random.nextGaussian();
    };
  }

  private void addCategories(String name, int levels, double missing, String prefix) {
    String[] cells = new String[signal.length];
    for (int row = 0; row < cells.length; row++) {
      int level = random.nextInt(levels);
      cells[row] = random.nextDouble() < missing ? null : prefix + (level - 1);
      signal[row] += cells[row] == null ? 0 : StrictMath.sin(3.0 * level) / 2;
    }
    table.categories(name, cells);
  }
}
