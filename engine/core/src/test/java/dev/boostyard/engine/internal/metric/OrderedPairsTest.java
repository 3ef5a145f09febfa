package dev.boostyard.engine.internal.metric;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.Samples;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.Comparator;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderedPairsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100, 30_000})
  void givesTheBitsOfTheTracedCurve(int rows) {
    var random = new Random(rows);
    float[] edges = {0, -0f, Float.MAX_VALUE, Float.NEGATIVE_INFINITY, -Float.MIN_VALUE};
    float[] labels = Samples.floats(rows, _ -> random.nextInt(3));
    float[][] scoreSets = {
      Samples.floats(rows, row -> labels[row] + random.nextGaussian() - 1),
      Samples.floats(rows, row -> random.nextInt(-3, 4) + labels[row]),
      Samples.floats(rows, _ -> edges[random.nextInt(edges.length)]),
      new float[rows]
    };
    try (var threads = new ThreadPool(3)) {
      var pairs = new OrderedPairs(labels, threads);
      for (float[] scores : scoreSets) {
        assertThat(pairs.count(scores, 2).area()).isEqualTo(traced(scores, labels));
      }
    }
  }

  /** Boxed, so that NaN equals NaN. */
  private static Double traced(float[] scores, float[] labels) {
    var steps = new TreeMap<Float, int[]>(Comparator.reverseOrder());
    for (int row = 0; row < scores.length; row++) {
      steps.computeIfAbsent(scores[row] + 0f, _ -> new int[2])[labels[row] == 2 ? 0 : 1]++;
    }
    var curve = new Curve(false);
    steps.values().forEach(step -> curve.advance(step[0], step[1]));
    return curve.area();
  }
}
