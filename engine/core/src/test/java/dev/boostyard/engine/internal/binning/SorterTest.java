package dev.boostyard.engine.internal.binning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.Samples;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.math.FloatKeys;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SorterTest {
  private static final FixedPoint WHOLE = new FixedPoint(1, 1);

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 63, 64, 4_095, 4_096})
  void agreesWithCountingAtEveryDigitWidth(int size) {
    var random = new Random(size);
    for (float[] weights : new float[][] {null, Samples.floats(size, _ -> random.nextInt(1, 9))}) {
      var sorter = new Sorter(weights, WHOLE);
      for (int distinct : new int[] {1, 7, 1 << 30}) {
        float[] values =
            Samples.floats(
                size,
                i -> i % 5 == 4 ? Float.NaN : (random.nextInt(distinct) - distinct / 2) / 3.0);
        int[] present = IntStream.range(0, size).filter(i -> i % 5 != 4).toArray();
        int[] expected =
            Arrays.stream(present).map(i -> FloatKeys.key(values[i])).sorted().toArray();

        Distribution sorted =
            sorter.sort(
                present.length, (keys, rows) -> DenseValues.copyPresent(values, 0, keys, rows, 0));

        assertThat(Arrays.copyOf(sorted.keys(), sorted.size())).isEqualTo(expected);
        assertThat(sorted.smallest(5))
            .isEqualTo(Arrays.stream(expected).distinct().limit(5).toArray());
        for (int at = 0; at < expected.length; at += 97) {
          int key = expected[at];
          long upTo =
              Arrays.stream(present)
                  .filter(i -> FloatKeys.key(values[i]) <= key)
                  .mapToLong(i -> weights == null ? 1 : (long) weights[i])
                  .sum();
          assertThat(sorted.weightUpTo(key)).isEqualTo(upTo);
          assertThat(sorted.keyExceeding(upTo - 1)).isEqualTo(key);
        }
        sorter.recycle(sorted);
      }
    }
  }
}
