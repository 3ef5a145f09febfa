package dev.boostyard.service.inference;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named array.
 *
 * @param elements flat, row after row
 */
record Tensor(
    String name, DataType type, List<Integer> shape, List<? extends @Nullable Object> elements) {
  int rows() {
    return shape.getFirst();
  }

  int columns() {
    return shape.size() == 1 ? 1 : shape.get(1);
  }
}
