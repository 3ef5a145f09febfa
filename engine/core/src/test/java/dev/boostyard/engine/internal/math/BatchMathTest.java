package dev.boostyard.engine.internal.math;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.Samples;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches against single values, at lengths around those of vectors and batches. */
class BatchMathTest {
  private static final float[] EDGES = {
    0,
    -0f,
    88.7f,
    89,
    -104,
    -200,
    1e30f,
    Float.NaN,
    Float.POSITIVE_INFINITY,
    Float.NEGATIVE_INFINITY
  };

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 8, 9, 1_023, 1_024, 1_025, 20_000})
  void functionsGiveTheBitsOfSingleValuesAndLeaveTheirNeighboursAlone(int size) {
    var random = new Random(size);
    float[] values =
        Samples.floats(
            size + 2, i -> i % 3 == 0 ? EDGES[i / 3 % EDGES.length] : 10 * random.nextGaussian());
    float[] powers = values.clone();
    float[] sigmoids = values.clone();
    float[] expectedPowers = values.clone();
    float[] expectedSigmoids = values.clone();

    BatchMath.exp(powers, 1, size + 1);
    BatchMath.sigmoid(values, 1, size + 1, sigmoids);

    for (int i = 1; i <= size; i++) {
      expectedPowers[i] = PortableMath.exp(values[i]);
      expectedSigmoids[i] = PortableMath.sigmoid(values[i]);
    }
    assertThat(powers).isEqualTo(expectedPowers);
    assertThat(sigmoids).isEqualTo(expectedSigmoids);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 9, 1_025})
  void softmaxGivesEachRowWhatItGetsAlone(int rows) {
    var random = new Random(rows);
    float[][] margins = new float[5][];
    Arrays.setAll(margins, _ -> Samples.floats(rows + 1, _ -> 30 * random.nextGaussian()));
    float[][] batched = Arrays.stream(margins).map(float[]::clone).toArray(float[][]::new);

    BatchMath.softmax(batched, 1, rows + 1);

    for (int row = 1; row <= rows; row++) {
      BatchMath.softmax(margins, row, row + 1);
    }
    assertThat(batched).isEqualTo(margins);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 8, 16, 1_024})
  void vectorAndPlainKernelsAgree(int size) {
    var random = new Random(size);
    double[] values =
        random.doubles(size, 1, 2).map(x -> Math.scalb(x, random.nextInt(-60, 3))).toArray();
    double[] signed = Arrays.stream(values).map(x -> random.nextBoolean() ? x : -x).toArray();
    MathKernels vector = new VectorMath();
    MathKernels plain = new PlainMath();

    for (double fine : new double[] {0x1.8p-44, 0x1.8p-80}) {
      assertThat(vector.sumPieces(signed, size, 0x1.8p6, fine))
          .isEqualTo(plain.sumPieces(signed, size, 0x1.8p6, fine));
    }
    assertThat(vector.largestExponent(signed, size)).isEqualTo(plain.largestExponent(signed, size));
    Arrays.fill(values, 0, size / 8, Double.NaN);
    assertThat(vector.largestExponent(values, size)).isEqualTo(plain.largestExponent(values, size));
    double[] logarithms = values.clone();
    vector.log(logarithms, size);
    plain.log(values, size);
    assertThat(logarithms).isEqualTo(values);
  }
}
