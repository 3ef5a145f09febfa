package dev.boostyard.engine.internal.binning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.Samples;
import dev.boostyard.engine.internal.math.FixedPoint;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ValueCountsTest {
  @Test
  void agreesWithSorting() {
    var random = new Random(1);
    float[] odd = {0, -0f, Float.NaN};
    float[] values =
        Samples.floats(5_000, i -> i % 5 < 3 ? odd[i % 5] : random.nextInt(-120, 120) / 3.0);
    int present = (int) IntStream.range(0, values.length).filter(i -> i % 5 != 2).count();
    Distribution sorted =
        new Sorter(null, new FixedPoint(1, 1))
            .sort(present, (keys, rows) -> DenseValues.copyPresent(values, 0, keys, rows, 0));
    var counts = new ValueCounts();

    assertThat(counts.addAll(values)).isTrue();

    Distribution counted = counts.distribution(1);
    assertThat(counted.smallest(300)).isEqualTo(sorted.smallest(300));
    assertThat(counted.totalWeight()).isEqualTo(present);
    for (int weight = 0; weight < present; weight++) {
      int key = sorted.keyExceeding(weight);
      assertThat(counted.keyExceeding(weight)).isEqualTo(key);
      assertThat(counted.weightUpTo(key)).isEqualTo(sorted.weightUpTo(key));
    }
    assertThat(counts.addAll(Samples.floats(100, i -> i + 0.5))).isFalse();
  }
}
