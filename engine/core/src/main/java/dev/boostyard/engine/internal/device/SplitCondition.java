package dev.boostyard.engine.internal.device;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Which bins of a column go to which child.
 *
 * @param lastLeftBin of a numeric column: bins up to this one go left, and -1 sends none there
 * @param rightCategories of a categorical column: the ascending codes that go right; else null
 */
public record SplitCondition(
    int column, int lastLeftBin, int @Nullable [] rightCategories, boolean missingGoesLeft) {

  /** For each of the column's bins, and then for missing: 1 if it goes right, else 0. */
  public byte[] sides(int bins) {
    byte[] sides = new byte[bins + 1];
    if (rightCategories == null) {
      Arrays.fill(sides, lastLeftBin + 1, bins, (byte) 1);
    } else {
      for (int code : rightCategories) {
        sides[code] = 1;
      }
    }
    sides[bins] = (byte) (missingGoesLeft ? 0 : 1);
    return sides;
  }
}
