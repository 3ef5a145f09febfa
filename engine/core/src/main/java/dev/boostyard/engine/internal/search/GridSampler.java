package dev.boostyard.engine.internal.search;

import dev.boostyard.engine.Trial;
import dev.boostyard.engine.internal.math.Randomness;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tries every combination of the axes' values. The order is random, so that a grid which is cut
 * short has still seen all parts of each axis.
 */
final class GridSampler implements Sampler {
  private static final int DEFAULT_POINTS = 3;

  private final Space space;
  private final List<List<Object>> values;
  private final Randomness random;

  /** A range gets as many points as the number of trials allows, if that is given. */
  GridSampler(Space space, @Nullable Integer trials, Randomness random) {
    this.space = space;
    this.random = random;
    int points = trials == null ? DEFAULT_POINTS : 2;
    while (trials != null && points < trials && sizeOf(valuesOf(space, points + 1)) <= trials) {
      points++;
    }
    values = valuesOf(space, points);
  }

  private static List<List<Object>> valuesOf(Space space, int points) {
    return space.axes().stream().map(axis -> axis.grid(points)).toList();
  }

  private static double sizeOf(List<List<Object>> values) {
    return values.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
  }

  long size() {
    return (long) sizeOf(values);
  }

  @Override
  public List<Map<String, Object>> propose(List<Trial> tried, int count) {
    return Stream.iterate(0, draw -> draw + 1)
        .map(draw -> combination(random.split(draw)))
        .filter(space.triedBy(tried)::add)
        .limit(Math.clamp(size() - tried.size(), 0, count))
        .toList();
  }

  private Map<String, Object> combination(Randomness draws) {
    Map<String, Object> parameters = new TreeMap<>();
    for (int axis = 0; axis < values.size(); axis++) {
      List<Object> options = values.get(axis);
      parameters.put(space.names().get(axis), options.get(draws.below(options.size(), axis)));
    }
    return parameters;
  }
}
