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

  /** Slot after slot, the codes that have it; none for the commonest. */
  private final int[] terms;

  /** Where each slot's terms start, and where the last one's end. */
  private final int[] firstTerms;

  /** Takes bins as {@code binsByCode.get(code)[column]}, and each column's number of slots. */
  Combinations(List<int[]> binsByCode, int[] slots) {
    codes = binsByCode.size();
    firstSlots = new int[slots.length + 1];
    commonestSlots = new int[slots.length];
    for (int column = 0; column < slots.length; column++) {
      firstSlots[column + 1] = firstSlots[column] + slots[column];
      commonestSlots[column] = firstSlots[column] + commonest(binsByCode, column, slots[column]);
    }
    int[] found = new int[codes * slots.length];
    firstTerms = new int[firstSlots[slots.length] + 1];
    int count = 0;
    for (int column = 0; column < slots.length; column++) {
      for (int slot = firstSlots[column]; slot < firstSlots[column + 1]; slot++) {
        for (int code = 0; code < codes && slot != commonestSlots[column]; code++) {
          if (firstSlots[column] + binsByCode.get(code)[column] == slot) {
            found[count++] = code;
          }
        }
        firstTerms[slot + 1] = count;
      }
    }
    terms = Arrays.copyOf(found, count);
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
    long[] bySlot = scratch.columnSums(firstSlots[commonestSlots.length]);
    long gradient = 0;
    long hessian = 0;
    for (int slot = first; slot < first + codes; slot++) {
      gradient += gradient(byCode, slot);
      hessian += hessian(byCode, slot);
    }
    for (int column = 0; column < commonestSlots.length; column++) {
      sumColumn(column, byCode, first, gradient, hessian, bySlot);
    }
    return bySlot;
  }

  private void sumColumn(
      int column, long[] byCode, int first, long restGradient, long restHessian, long[] bySlot) {
    for (int slot = firstSlots[column]; slot < firstSlots[column + 1]; slot++) {
      long gradient = 0;
      long hessian = 0;

      for (int term = firstTerms[slot], end = firstTerms[slot + 1]; term < end; term++) {
        gradient += gradient(byCode, first + terms[term]);
        hessian += hessian(byCode, first + terms[term]);
      }
      HistogramLayout.set(bySlot, slot, gradient, hessian);
      restGradient -= gradient;
      restHessian -= hessian;
    }
    HistogramLayout.set(bySlot, commonestSlots[column], restGradient, restHessian);
  }
}
