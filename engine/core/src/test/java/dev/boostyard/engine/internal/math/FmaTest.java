package dev.boostyard.engine.internal.math;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class FmaTest {
  @Test
  void theEmulationRoundsAsTheInstructionDoes() {
    var random = new Random(1);
    double[] emulated = new double[300_000];
    double[] expected = new double[emulated.length];
    for (int i = 0; i < emulated.length; i++) {
      double a = draw(random);
      double b = draw(random);
      double c =
          switch (i % 3) {
            case 0 -> draw(random);
            case 1 -> Math.nextUp(-a * b);
            default -> PortableMath.ROUNDER;
          };
      emulated[i] = Fma.emulate(a, b, c);
      expected[i] = Math.fma(a, b, c);
    }
    assertThat(emulated).isEqualTo(expected);
  }

  /** Few set bits, far apart, make the ties at which rounding twice would go wrong. */
  private static double draw(Random random) {
    double mantissa =
        random.nextBoolean()
            ? random.nextDouble(1, 2)
            : 1 + Math.scalb(random.nextBoolean() ? 1.0 : -1.0, -random.nextInt(1, 54));
    return Math.scalb(random.nextBoolean() ? mantissa : -mantissa, random.nextInt(-55, 5));
  }
}
