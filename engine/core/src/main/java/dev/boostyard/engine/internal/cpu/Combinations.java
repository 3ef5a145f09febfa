package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.binning.HistogramLayout.gradient;
import static dev.boostyard.engine.internal.binning.HistogramLayout.hessian;

import dev.boostyard.engine.internal.binning.HistogramLayout;
import java.util.Arrays;
import java.util.List;

/**
 * Which bin of each of a {@link Bundle}'s columns a code stands for. Only combinations that some
 * row has get a code, so exclusive columns cost one code each:
 *
 * <pre>
 *   code   red  green  blue
 *     0     0     0     1       green's bin 1 sums code 1.
 *     1     0     1     0       Its bin 0, the commonest, is what that leaves of all codes.
 *     2     1     0     0
 * </pre>
 *
 * <p>Sums are integers, so this gives exactly what summing each column would.
 */
final class Combinations {
  private final int codes;

  /** The columns' slots lie side by side: where each column's start, and the last one's end. */
  private final int[] firstSlots;

  private final int[] commonestSlots;

  // In step: every code with each of its slots, except for the commonest.
  private final int[] termCodes;
  private final int[] termSlots;

  /** Takes bins as {@code binsByCode.get(code)[column]}, and each column's number of slots. */
  Combinations(List<int[]> binsByCode, int[] slots) {
    codes = binsByCode.size();
    firstSlots = new int[slots.length + 1];
    commonestSlots = new int[slots.length];
    for (int column = 0; column < slots.length; column++) {
      firstSlots[column + 1] = firstSlots[column] + slots[column];
      commonestSlots[column] = firstSlots[column] + commonest(binsByCode, column, slots[column]);
    }
    int[] foundCodes = new int[codes * slots.length];
    int[] foundSlots = new int[codes * slots.length];
    int terms = 0;
    for (int code = 0; code < codes; code++) {
      for (int column = 0; column < slots.length; column++) {
        foundCodes[terms] = code;
        foundSlots[terms] = firstSlots[column] + binsByCode.get(code)[column];
        terms += foundSlots[terms] == commonestSlots[column] ? 0 : 1;
      }
    }
    termCodes = Arrays.copyOf(foundCodes, terms);
    termSlots = Arrays.copyOf(foundSlots, terms);
  }

  private static int commonest(List<int[]> binsByCode, int column, int slots) {
    int[] counts = new int[slots];
    int commonest = 0;
    for (int[] bins : binsByCode) {
      commonest = ++counts[bins[column]] > counts[commonest] ? bins[column] : commonest;
    }
    return commonest;
  }

  /** The columns' sums side by side, from the codes' sums that start at slot {@code first}. */
  long[] sumBySlot(long[] byCode, int first, Scratch scratch) {
    long[] bySlot = scratch.cleared(firstSlots[commonestSlots.length]);
    addTerms(byCode, first, bySlot);
    long gradient = 0;
    long hessian = 0;
    for (int slot = first; slot < first + codes; slot++) {
      gradient += gradient(byCode, slot);
      hessian += hessian(byCode, slot);
    }
    for (int column = 0; column < commonestSlots.length; column++) {
      giveRestToCommonest(column, gradient, hessian, bySlot);
    }
    return bySlot;
  }

  private void addTerms(long[] byCode, int first, long[] bySlot) {
    for (int term = 0; term < termCodes.length; term++) {
      int code = first + termCodes[term];
      HistogramLayout.add(bySlot, termSlots[term], gradient(byCode, code), hessian(byCode, code));
    }
  }

  private void giveRestToCommonest(int column, long gradient, long hessian, long[] bySlot) {
    for (int slot = firstSlots[column]; slot < firstSlots[column + 1]; slot++) {
      gradient -= gradient(bySlot, slot);
      hessian -= hessian(bySlot, slot);
    }
    HistogramLayout.add(bySlot, commonestSlots[column], gradient, hessian);
  }
}
