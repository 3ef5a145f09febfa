package dev.boostyard.engine.internal.device;

import dev.boostyard.engine.internal.support.VectorApi;

/** How a scanner passes over candidates that cannot win. None of these changes its result. */
public enum Screening {
  /** Every split is tried. */
  NONE,

  /** All splits of a column are bounded at once, which is quick in SIMD. */
  SPLITS,

  /** As {@link #SPLITS}, once a plain loop has failed to rule out the whole column. */
  COLUMNS_FIRST;

  /** The quickest in this process. */
  public static final Screening BEST = VectorApi.isFast() ? SPLITS : COLUMNS_FIRST;
}
