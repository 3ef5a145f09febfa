package dev.boostyard.engine.internal.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
  private final Random random = new Random(1);

  @Test
  void expAndLogAreWithinRoundingOfTheJdks() {
    for (int i = 0; i < 20_000; i++) {
      double x = random.nextDouble(-700, 700);
      assertThat(PortableMath.exp(x))
          .isCloseTo(StrictMath.exp(x), within(2 * Math.ulp(StrictMath.exp(x))));
      float narrow = random.nextFloat(-100, 88);
      float expected = (float) StrictMath.exp(narrow);
      assertThat(PortableMath.exp(narrow)).isCloseTo(expected, within(Math.ulp(expected)));
      double y = Math.scalb(random.nextDouble(1, 2), random.nextInt(-3, 3) * random.nextInt(300));
      assertThat(PortableMath.log(y))
          .isCloseTo(StrictMath.log(y), within(4 * Math.ulp(StrictMath.log(y))));
    }
  }

  @Test
  void expAndLogKeepTheirEdges() {
    assertThat(PortableMath.exp(0f)).isEqualTo(1);
    assertThat(PortableMath.exp(Float.NEGATIVE_INFINITY)).isZero();
    assertThat(PortableMath.exp(89f)).isInfinite();
    assertThat(PortableMath.exp(Float.NaN)).isNaN();
    assertThat(PortableMath.log(1.0)).isZero();
    assertThat(PortableMath.log(0.0)).isEqualTo(Double.NEGATIVE_INFINITY);
    assertThat(PortableMath.log(-1.0)).isNaN();
  }

  @Test
  void anExactSumIsTheRoundedTrueSum() {
    for (int spread : new int[] {1, 60, 1_000}) {
      double[] values = new double[20_000];
      Arrays.setAll(
          values, _ -> Math.scalb(random.nextGaussian(), random.nextInt(-spread, spread)));

      assertThat(sum(values))
          .isEqualTo(
              Arrays.stream(values)
                  .mapToObj(BigDecimal::new)
                  .reduce(BigDecimal.ZERO, BigDecimal::add)
                  .doubleValue());
    }
  }

  @Test
  void anOutlierErasesNothing() {
    assertThat(sum(1e300, 0.25, Double.MIN_VALUE, -1e300, -0.25)).isEqualTo(Double.MIN_VALUE);
    assertThat(sum(1e100, 0.25, 1e-100, -1e100, -0.25)).isEqualTo(1e-100);
    assertThat(sum(1, Double.POSITIVE_INFINITY)).isEqualTo(Double.POSITIVE_INFINITY);
    assertThat(sum(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY)).isNaN();
  }

  @Test
  void fixedPointSumsCannotOverflow() {
    for (float largest :
        new float[] {Float.MIN_VALUE, 1e-20f, Math.nextDown(1f), 1, Float.MAX_VALUE}) {
      for (long count : new long[] {1, 4_095, 4_096, 1L << 40}) {
        FixedPoint scale = FixedPoint.covering(largest, count);

        assertThat(Math.multiplyExact(scale.round(largest), count)).isBetween(0L, 1L << 62);
        assertThat(scale.round(-largest)).isEqualTo(-scale.round(largest));
        assertThat(scale.toDouble(scale.round(largest))).isCloseTo(largest, within(scale.unit()));
        assertThat(scale.roundKeepingPositive(Float.MIN_VALUE)).isPositive();
        assertThat(scale.roundKeepingPositive(0)).isZero();
      }
    }
  }

  @Test
  void theRadixSortOrdersByValueAndThenPosition() {
    for (int size : new int[] {0, 511, 512, 30_000}) {
      for (int distinct : new int[] {1, 7, Integer.MAX_VALUE}) {
        long[] entries = new long[size];
        Arrays.setAll(
            entries,
            i -> FloatKeys.pack(FloatKeys.key((float) Math.sin(random.nextInt(distinct))), i));
        long[] expected = Arrays.stream(entries).sorted().toArray();

        assertThat(FloatKeys.sort(entries, size, new long[size])).isEqualTo(expected);
      }
    }
  }

  private static double sum(double... values) {
    try (var threads = new ThreadPool(2)) {
      var context = new ExecutionContext(Collective.alone(), threads);
      ExactSum.Terms terms =
          (from, to, sums) -> {
            Arrays.stream(values, from, to).forEach(sums[0]::add);
            sums[1].addAll(
                from,
                to,
                (start, end, batch) -> System.arraycopy(values, start, batch, 0, end - start));
          };
      double[] sums = ExactSum.overRows(context, values.length, 2, terms);
      assertThat(Double.valueOf(sums[1])).as("all at once").isEqualTo(Double.valueOf(sums[0]));
      return sums[0];
    }
  }
}
