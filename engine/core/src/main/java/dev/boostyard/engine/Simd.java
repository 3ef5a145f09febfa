package dev.boostyard.engine;

import dev.boostyard.engine.internal.kernel.Kernels;

/** The loops that use the processor's vector instructions. */
public final class Simd {
  private Simd() {}

  /**
   * Loads and compiles them, which takes about half a second once. Training does this by itself, so
   * call it only to have it done sooner, on a thread that would be idle.
   */
  public static void prepare() {
    Kernels.best();
  }
}
