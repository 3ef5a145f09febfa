package dev.boostyard.engine.internal.cpu;

/** One thread's buffers for summing histograms. */
final class Scratch {
  /** How many rows are gathered at a time. */
  static final int BATCH = 1024;

  /** Slots after a panel's own, where the unused places of its last words are added to. */
  static final int SPARE_SLOTS = 4;

  final long[] words = new long[BATCH];
  final long[] pairs = new long[2 * BATCH];
  final long[] histogram;

  Scratch(int slots) {
    histogram = new long[2 * (slots + SPARE_SLOTS)];
  }
}
