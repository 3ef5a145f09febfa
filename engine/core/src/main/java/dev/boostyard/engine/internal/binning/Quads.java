package dev.boostyard.engine.internal.binning;

/**
 * The gradient pairs of four outputs of a vector leaf, side by side. A <i>quad</i> fills one cache
 * line and the widest SIMD vector, so it costs little more to fetch and add than one pair.
 *
 * <pre>
 *   index    0 … 5    6   7   8   9  10  11  12  13   14 …
 *          | unused | g   h   g   h   g   h   g   h | g …
 *   output            0       1       2       3       0
 *                   |------ row or slot 0 ----------|-- 1 …
 * </pre>
 */
public final class Quads {
  public static final int OUTPUTS = 4;

  /** The longs in a quad. */
  public static final int STRIDE = OUTPUTS * HistogramLayout.STRIDE;

  /** With an array's header the unused longs fill a cache line, so that no quad lies across two. */
  public static final int FIRST = 6;

  /** The most that one array holds. */
  public static final int MOST = Integer.MAX_VALUE / STRIDE - 2;

  private Quads() {}

  /** The index at which a quad starts, which is also the length of an array of so many. */
  public static int offset(int quad) {
    return FIRST + STRIDE * quad;
  }
}
