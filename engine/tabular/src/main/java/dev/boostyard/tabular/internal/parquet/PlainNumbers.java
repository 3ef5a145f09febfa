package dev.boostyard.tabular.internal.parquet;

import dev.hardwood.internal.reader.Page;

/** A page of integers or floats. Most cells are such, so each type has a loop of its own. */
record PlainNumbers(Page page, boolean isUnsigned) implements ParquetCells.Numbers {
  @Override
  public void copy(int from, int count, double[] into) {
    if (page instanceof Page.IntPage ints) {
      copyInts(ints.values(), isUnsigned ? 0xffff_ffffL : -1, from, count, into);
    } else if (page instanceof Page.LongPage longs) {
      copyLongs(longs.values(), from, count, into);
    } else if (page instanceof Page.FloatPage floats) {
      copyFloats(floats.values(), from, count, into);
    } else {
      System.arraycopy(((Page.DoublePage) page).values(), from, into, 0, count);
    }
    if (page.definitionLevels() != null) {
      markNulls(page.definitionLevels(), page.maxDefinitionLevel(), from, count, into);
    }
  }

  private static void copyInts(int[] values, long mask, int from, int count, double[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = (double) (values[from + i] & mask);
    }
  }

  private static void copyLongs(long[] values, int from, int count, double[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = (double) values[from + i];
    }
  }

  private static void copyFloats(float[] values, int from, int count, double[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = values[from + i];
    }
  }

  private static void markNulls(int[] levels, int present, int from, int count, double[] into) {
    for (int i = 0; i < count; i++) {
      if (levels[from + i] < present) {
        into[i] = Double.NaN;
      }
    }
  }
}
