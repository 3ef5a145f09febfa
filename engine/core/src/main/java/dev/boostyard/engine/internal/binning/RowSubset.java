package dev.boostyard.engine.internal.binning;

/**
 * Some of a dataset's rows, such as a fold. It goes by their numbers in the whole dataset, so it
 * does not depend on which node holds which row.
 */
@FunctionalInterface
public interface RowSubset {
  RowSubset ALL = _ -> true;

  boolean contains(long rowNumber);
}
