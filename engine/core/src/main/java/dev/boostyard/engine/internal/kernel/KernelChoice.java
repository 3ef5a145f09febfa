package dev.boostyard.engine.internal.kernel;

import dev.boostyard.engine.internal.support.VectorApi;

/** Chooses once, and loads no vector class in a JVM that lacks the module. */
final class KernelChoice {
  static final Kernels BEST =
      VectorApi.isFast() ? WarmUp.of(new VectorKernels()) : new PlainKernels();

  private KernelChoice() {}
}
