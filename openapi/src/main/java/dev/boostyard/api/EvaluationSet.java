package dev.boostyard.api;

/**
 * A dataset that metrics are reported on.
 *
 * @param name what the set is called in metrics and logs
 * @param dataset the dataset's id
 */
public record EvaluationSet(String name, String dataset) {
  public static EvaluationSet of(String name, String dataset) {
    return new EvaluationSet(name, dataset);
  }
}
