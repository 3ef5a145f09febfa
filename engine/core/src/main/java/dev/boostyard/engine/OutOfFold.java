package dev.boostyard.engine;

import java.util.List;
import java.util.Optional;

/**
 * Each training row's prediction by the one model that did not see it, at the best round.
 *
 * <p>Rows go by their numbers in the input. Some are in no fold: those that were dropped or held
 * out by {@code validation_fraction}, and the earliest ones where folds go forward in time.
 */
public final class OutOfFold {
  private final List<String> foldNames;
  private final byte[] folds;
  private final Prediction prediction;

  OutOfFold(List<String> foldNames, byte[] folds, Prediction prediction) {
    this.foldNames = foldNames;
    this.folds = folds;
    this.prediction = prediction;
  }

  public int rows() {
    return folds.length;
  }

  /** The fold's number from 1, or its value in the fold column; empty if the row is in none. */
  public Optional<String> fold(int row) {
    return folds[row] == 0 ? Optional.empty() : Optional.of(foldNames.get(folds[row] - 1));
  }

  /** It means nothing for a row that is in no fold. */
  public Prediction prediction() {
    return prediction;
  }
}
