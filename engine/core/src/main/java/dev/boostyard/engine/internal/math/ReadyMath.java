package dev.boostyard.engine.internal.math;

import java.util.Arrays;

/**
 * Gives the best kernels, after a few short calls of those that are asked for. A node's JIT then
 * compiles each once. If several threads met it in long calls, it would be compiled before any had
 * seen the loop's end, and again afterwards.
 */
final class ReadyMath {
  /** Enough to pass the thresholds in {@code node.flags}. */
  private static final int CALLS = 14;

  private static final class Exp {
    static final MathKernels READY = warmUp(MathKernels::exp);
  }

  private static final class Log {
    static final MathKernels READY = warmUp(MathKernels::log);
  }

  private static final class Sums {
    static final MathKernels READY =
        warmUp(
            (kernels, values, count) -> {
              kernels.largestExponent(values, count);
              kernels.sumPieces(values, count, 1, 1);
            });
  }

  private interface Call {
    void make(MathKernels kernels, double[] values, int count);
  }

  private ReadyMath() {}

  static MathKernels forExp() {
    return Exp.READY;
  }

  static MathKernels forLog() {
    return Log.READY;
  }

  static MathKernels forSums() {
    return Sums.READY;
  }

  private static MathKernels warmUp(Call call) {
    MathKernels kernels = MathKernels.best();
    double[] values = new double[2 * MathKernels.LANES];
    for (int i = 0; i < CALLS; i++) {
      Arrays.fill(values, i % 2 == 0 ? 1 : 0x1p-70); // Sums are exact or not.
      call.make(kernels, values, i % 8 == 0 ? 0 : values.length);
    }
    return kernels;
  }
}
