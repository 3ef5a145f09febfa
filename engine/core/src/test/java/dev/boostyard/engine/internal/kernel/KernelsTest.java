package dev.boostyard.engine.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.Samples;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The vector kernels against their plain twins, at lengths around those of vectors and batches. */
class KernelsTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 4, 5, 8, 9, 511, 512, 513, 1_024})
  void bothGiveTheSameBits(int size) {
    var random = new Random(size);
    long[] words = random.longs(3L * size + 3).toArray();
    long[] pairs = random.longs(2L * size + 2).toArray();
    int[] slots = random.ints(size, 0, 300).toArray();
    float[] edges = {0, -0f, 88.7f, 89, -104, -200, Float.NaN, Float.POSITIVE_INFINITY};
    float[] exponents =
        Samples.floats(
            size + 2, i -> i % 3 == 0 ? edges[i / 3 % edges.length] : 10 * random.nextGaussian());
    double[] positives =
        random.doubles(size, 1, 2).map(x -> Math.scalb(x, random.nextInt(-60, 3))).toArray();

    var picks = new Kernels.Picks(random.ints(size, 0, size + 1).toArray(), size / 3, size, 1);
    byte[] narrow = new byte[16 * (size + 1)];
    random.nextBytes(narrow);
    char[] wide = new char[8 * (size + 1)];
    ByteBuffer.wrap(narrow).asCharBuffer().get(wide);

    assertTwins(pairs::clone, (kernels, into) -> kernels.gatherPairs(pairs, picks, into));
    assertTwins(narrow::clone, (kernels, into) -> kernels.gatherNarrow(words, 3, 1, picks, into));
    assertTwins(wide::clone, (kernels, into) -> kernels.gatherWide(words, 3, 0, picks, into));
    assertTwins(
        () -> new long[2_048],
        (kernels, sums) -> kernels.addNarrow(narrow, 4 * (size % 4), pairs, size, sums));
    assertTwins(
        () -> new long[1 << 17],
        (kernels, sums) -> kernels.addWide(wide, 4 * (size % 2), pairs, size, sums));
    assertTwins(
        () -> new long[600],
        (kernels, sums) -> kernels.addSparse(slots, size / 3, size, pairs, size / 2, sums));
    assertTwins(exponents::clone, (kernels, values) -> kernels.exp(values, 1, size + 1));
    assertTwins(positives::clone, Kernels::log);
  }

  private static <T> void assertTwins(Supplier<T> input, BiConsumer<Kernels, T> kernel) {
    T plain = input.get();
    T vector = input.get();
    kernel.accept(new PlainKernels(), plain);
    kernel.accept(new VectorKernels(), vector);
    assertThat(vector).isEqualTo(plain);
  }
}
