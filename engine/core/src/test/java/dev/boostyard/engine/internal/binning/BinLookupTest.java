package dev.boostyard.engine.internal.binning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.Samples;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinLookupTest {
  @ParameterizedTest(name = "{0} cuts, over 2^±{1}")
  @CsvSource({"1, 1", "2, 1", "3, 125", "256, 1", "256, 10", "256, 125", "5000, 4"})
  void aValuesBinIsTheNumberOfCutsThatItReaches(int count, int spread) {
    var random = new Random(count);
    double[] sorted =
        IntStream.range(0, count)
            .mapToDouble(
                i ->
                    i == 1
                        ? 0
                        : (float)
                            Math.scalb(random.nextGaussian(), random.nextInt(-spread, spread)))
            .distinct()
            .sorted()
            .toArray();
    float[] cuts = Samples.floats(sorted.length, i -> sorted[i]);
    var layout =
        new BinLayout(
            new int[1], new int[] {0, cuts.length}, new int[] {cuts.length}, new boolean[1], cuts);
    var lookup = new BinLookup(layout, 0);

    for (float cut : cuts) {
      for (float value :
          new float[] {
            Math.nextDown(cut), cut, Math.nextUp(cut), -cut, Math.copySign(Float.MAX_VALUE, cut)
          }) {
        int found = Arrays.binarySearch(cuts, value + 0f);
        int expected = Math.min(found >= 0 ? found + 1 : -found - 1, cuts.length - 1);
        byte[] bins = new byte[3];
        lookup.binAll(new float[] {value, Float.NaN}, 0, 2, bins, 1);
        assertThat(bins).containsExactly(0, expected, cuts.length);
        assertThat(lookup.binOf(value)).isEqualTo(expected).isEqualTo(layout.binOf(0, value));
      }
    }
    assertThat(lookup.binOf(Float.NaN)).isEqualTo(cuts.length);
  }
}
