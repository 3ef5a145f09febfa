package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import org.jspecify.annotations.Nullable;

/**
 * How cross-validation deals rows into folds. The columns' roles choose the way: by {@link
 * ColumnRoles#foldColumn}, forward in {@link ColumnRoles#foldTime}, by {@link
 * ColumnRoles#validationGroup} or query, or else at random.
 *
 * @param count null where a fold column tells, or for a search to choose
 * @param stratified whether random folds keep the classes' shares; null for yes if there are
 *     classes
 */
public record Folds(@Nullable Integer count, @Nullable Boolean stratified) {
  /** The set under which the folds' mean is reported. */
  public static final String MEAN_SET = "cv";

  /** The set under which their standard deviation is. As in XGBoost, it divides by their number. */
  public static final String SPREAD_SET = "cv_std";

  /** Every fold's metrics are stored for every round. */
  public static final int MOST = 100;

  static final Folds UNSET = new Folds(null, null);

  public Folds {
    if (count != null && (count < 2 || count > MOST)) {
      throw PARAMETER.errorIn(
          "folds", "folds is %s; choose an integer from 2 to %s".formatted(count, MOST));
    }
  }

  public static Folds of(int count) {
    return new Folds(count, null);
  }

  /** The set under which a fold's held-out rows are reported. Folds count from 1. */
  public static String setOf(int fold) {
    return "fold_" + fold;
  }

  /** Whether a set is one fold's, rather than their mean or spread. */
  public static boolean isFoldSet(String set) {
    return set.matches("fold_[0-9]+");
  }

  /** Whether cross-validation reports under this name. */
  public static boolean takesName(String set) {
    return set.equals(MEAN_SET) || set.equals(SPREAD_SET) || isFoldSet(set);
  }
}
