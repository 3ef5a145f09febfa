package dev.boostyard.engine.data;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cells of one column in one chunk. The engine neither copies nor changes the arrays. */
public sealed interface Column {
  int size();

  ColumnType type();

  /** Numbers; NaN is missing. */
  record Numbers(float[] values) implements Column {
    @Override
    public int size() {
      return values.length;
    }

    @Override
    public ColumnType type() {
      return ColumnType.NUMERIC;
    }
  }

  /**
   * Categories, as positions in {@code names}. The names are the chunk's own, in any order: the
   * engine builds the global dictionary.
   */
  record Categories(int[] codes, List<String> names) implements Column {
    /** The code of a missing cell. */
    public static final int MISSING = -1;

    /** Encodes cells; null is missing. */
    public static Categories of(@Nullable String... cells) {
      int[] codes = new int[cells.length];
      List<String> names = new ArrayList<>();
      Map<String, Integer> codeByName = new HashMap<>();
      for (int row = 0; row < cells.length; row++) {
        String cell = cells[row];
        codes[row] = cell == null ? MISSING : codeByName.computeIfAbsent(cell, _ -> names.size());
        if (cell != null && codes[row] == names.size()) {
          names.add(cell);
        }
      }
      return new Categories(codes, names);
    }

    @Override
    public int size() {
      return codes.length;
    }

    @Override
    public ColumnType type() {
      return ColumnType.CATEGORICAL;
    }
  }
}
