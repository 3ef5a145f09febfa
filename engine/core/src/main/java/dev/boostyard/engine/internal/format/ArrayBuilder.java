package dev.boostyard.engine.internal.format;

import static dev.boostyard.engine.InvalidInputException.Kind.MODEL;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Collects an array's items as {@code long[]}, {@code float[]} or, if not numbers, a list. */
final class ArrayBuilder {
  private final HeapBudget budget;
  private final List<Object> others = new ArrayList<>();
  private long[] integers = new long[16];
  private float[] floats = new float[16];
  private int numbers;
  private boolean allIntegers = true;

  ArrayBuilder(HeapBudget budget) {
    this.budget = budget;
  }

  void add(Object item) {
    budget.keep(item);
    if (!(item instanceof Number number)) {
      others.add(item);
      return;
    }
    if (numbers == floats.length) {
      budget.requireRoom(3L * numbers * (Long.BYTES + Float.BYTES));
      integers = Arrays.copyOf(integers, numbers + numbers / 2);
      floats = Arrays.copyOf(floats, integers.length);
    }
    allIntegers &= number instanceof Long;
    integers[numbers] = number.longValue();
    floats[numbers++] = number.floatValue();
  }

  Object build() {
    if (numbers == 0) {
      return List.copyOf(others);
    }
    if (!others.isEmpty()) {
      throw MODEL.error("an array in the model mixes numbers with other values");
    }
    return allIntegers ? Arrays.copyOf(integers, numbers) : Arrays.copyOf(floats, numbers);
  }
}
