package dev.boostyard.engine.internal.kernel;

/** Chooses once, and loads no vector class in a JVM that lacks the module. */
final class KernelChoice {
  static final Kernels BEST =
      ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()
          ? new VectorKernels()
          : new PlainKernels();

  private KernelChoice() {}
}
