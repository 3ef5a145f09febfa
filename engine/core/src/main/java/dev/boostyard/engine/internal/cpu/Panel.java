package dev.boostyard.engine.internal.cpu;

/**
 * The bins of a run of neighbouring columns, laid out for summing histograms. Threads can sum
 * different panels of one node without merging anything.
 */
interface Panel {
  /** The panel's part of a histogram is slots {@code firstSlot()} to {@code endSlot() - 1}. */
  int firstSlot();

  int endSlot();

  /** About how many additions a row costs. */
  int work();

  /** Limits the coming tree's sums to at least these columns. */
  void use(boolean[] columns);

  /** Adds a node's rows in some lanes to {@code scratch.histogram}, whose slot 0 is our first. */
  void add(int node, int firstLane, int endLane, long[] pairs, Scratch scratch);
}
