package dev.boostyard.federated.secure;

import java.util.Arrays;

/**
 * A secret linear function of some words. They are cut into rows, which are added up, each moved by
 * a secret shift:
 *
 * <pre>
 * row 0, shift 2       a b c d
 * row 1, shift 0   e f g h
 * sum              e f a+g b+h c d
 * </pre>
 *
 * <p>Whatever is added to a row, at most one of its shifts fits what is added to the sum. The hash
 * has as many sums as give a row 32 bits of shifts, so a change passes once in 2^32. The usual
 * random multipliers would not do: modulo 2^64 they miss a change of the top bit half the time.
 */
final class ShiftHash {
  private final KeyStream secret;
  private final int rowLength;
  private final int shiftBits;
  private final int sumLength;

  /** One after the other. */
  private final long[] sums;

  private final Words row;

  /** For each row, its shift in each sum. */
  private long[] shifts = new long[0];

  private int rowsAdded;

  /** Long rows and shifts make it quick, and its result long. {@code shiftBits} divides 32. */
  ShiftHash(KeyStream secret, int rowLength, int shiftBits) {
    this.secret = secret;
    this.rowLength = rowLength;
    this.shiftBits = shiftBits;
    sumLength = rowLength + (1 << shiftBits);
    sums = new long[Integer.SIZE / shiftBits * sumLength];
    row = new Words(rowLength);
  }

  int resultLength() {
    return sums.length;
  }

  /** Draws the function for the next so many words. */
  void renew(int length) {
    shifts = new long[Math.ceilDiv(length, rowLength)];
    secret.next(shifts, 0, shifts.length);
  }

  /** Takes the next words, which must be whole rows unless they are the last. */
  void update(long[] words, int offset, int length) {
    for (int done = 0; done < length; done += rowLength) {
      int count = Math.min(rowLength, length - done);
      row.copyFrom(words, offset + done, count);
      long rowShifts = shifts[rowsAdded++];
      for (int sum = 0; sum < sums.length; sum += sumLength, rowShifts >>>= shiftBits) {
        row.addTo(sums, sum + ((int) rowShifts & ((1 << shiftBits) - 1)), count);
      }
    }
  }

  /** The hash of the words so far. The same function then starts again. */
  long[] finish() {
    long[] result = sums.clone();
    Arrays.fill(sums, 0);
    rowsAdded = 0;
    return result;
  }
}
