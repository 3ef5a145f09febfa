package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A search for parameters. It is immutable: each option returns a new one.
 *
 * {@snippet :
 * Search search = Search.builtIn().withTrials(30).withRange("max_depth", 3, 9);
 * }
 *
 * @param trials null to try a whole grid, or as many as the time budget allows
 * @param space by parameter; empty for the built-in space of the objective
 * @param metric what trials are compared by; null for the last {@code eval_metric}
 * @param timeBudget cuts the sequence of trials short, so that the winner is trained in time
 */
public record Search(
    Method method,
    @Nullable Integer trials,
    Map<String, Values> space,
    @Nullable String metric,
    @Nullable Duration timeBudget) {

  public static final int MOST_TRIALS = 1000;

  /** How trials are proposed. */
  public enum Method {
    /** Good starting points, and then what a model of the earlier trials expects most of. */
    BAYESIAN,
    RANDOM,
    GRID;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** The inverse of {@link #id}. */
    public static Method named(String id) {
      return Arrays.stream(values())
          .filter(method -> method.id().equals(id))
          .findAny()
          .orElseThrow(
              () ->
                  PARAMETER.errorIn(
                      "search.method",
                      "the search's method is '%s'; choose bayesian, random or grid"
                          .formatted(Excerpt.of(id))));
    }
  }

  /** What one parameter may be. */
  public sealed interface Values {}

  /** Both ends are included. A parameter that takes integers gets integers. */
  public record Range(double min, double max, boolean log) implements Values {}

  /** Values in any form that {@link Parameters#of} takes. */
  public record Choices(List<?> values) implements Values {
    public Choices {
      values = List.copyOf(values);
    }
  }

  public Search {
    space = Collections.unmodifiableMap(new TreeMap<>(space));
    if (trials != null && (trials < 1 || trials > MOST_TRIALS)) {
      throw PARAMETER.errorIn(
          "search.trials",
          "trials is %s; choose an integer from 1 to %s".formatted(trials, MOST_TRIALS));
    }
    if (timeBudget != null && !timeBudget.isPositive()) {
      throw PARAMETER.errorIn("search.time_budget_seconds", "the time budget must be above 0");
    }
  }

  /** The default method in the built-in space. It still needs a number of trials or a budget. */
  public static Search builtIn() {
    return new Search(Method.BAYESIAN, null, Map.of(), null, null);
  }

  public Search withTrials(int count) {
    return new Search(method, count, space, metric, timeBudget);
  }

  public Search withMethod(Method chosen) {
    return new Search(chosen, trials, space, metric, timeBudget);
  }

  public Search withMetric(String name) {
    return new Search(method, trials, space, name, timeBudget);
  }

  public Search withTimeBudget(Duration budget) {
    return new Search(method, trials, space, metric, budget);
  }

  public Search withRange(String parameter, double min, double max) {
    return with(parameter, new Range(min, max, false));
  }

  public Search withLogRange(String parameter, double min, double max) {
    return with(parameter, new Range(min, max, true));
  }

  public Search withChoices(String parameter, Object... values) {
    return with(parameter, new Choices(List.of(values)));
  }

  private Search with(String parameter, Values values) {
    Map<String, Values> wider = new HashMap<>(space);
    wider.put(parameter, values);
    return new Search(method, trials, wider, metric, timeBudget);
  }
}
