package dev.boostyard.engine.internal.predict;

import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.OR;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/** The vector loop of {@link TopSplits}, apart so that prediction works without the Vector API. */
final class TopSplitsKernel {
  private static final VectorSpecies<Integer> INTS =
      IntVector.SPECIES_PREFERRED.length() > 16
          ? IntVector.SPECIES_512
          : IntVector.SPECIES_PREFERRED;
  private static final int LANES = INTS.length();

  /** How many rows one call covers. It divides {@link Tile#ROWS}. */
  static final int ROWS = 4 * LANES;

  private TopSplitsKernel() {}

  /** Sets {@code closed}, from {@code row} on, to the exits that each row finds closed. */
  static void closeExits(
      int[] keys, int row, int[] firstKeys, int[] highestLeft, int[] closes, int[] closed) {
    IntVector a = IntVector.zero(INTS);
    IntVector b = IntVector.zero(INTS);
    IntVector c = IntVector.zero(INTS);
    IntVector d = IntVector.zero(INTS);
    for (int split = 0; split < closes.length; split++) {
      int first = firstKeys[split] + row;
      IntVector limit = IntVector.broadcast(INTS, highestLeft[split]);
      IntVector exits = IntVector.broadcast(INTS, closes[split]);
      a = a.lanewise(OR, exits, IntVector.fromArray(INTS, keys, first).compare(GT, limit));
      b = b.lanewise(OR, exits, IntVector.fromArray(INTS, keys, first + LANES).compare(GT, limit));
      c =
          c.lanewise(
              OR, exits, IntVector.fromArray(INTS, keys, first + 2 * LANES).compare(GT, limit));
      d =
          d.lanewise(
              OR, exits, IntVector.fromArray(INTS, keys, first + 3 * LANES).compare(GT, limit));
    }
    a.intoArray(closed, row);
    b.intoArray(closed, row + LANES);
    c.intoArray(closed, row + 2 * LANES);
    d.intoArray(closed, row + 3 * LANES);
  }
}
