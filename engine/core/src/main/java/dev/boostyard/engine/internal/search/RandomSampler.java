package dev.boostyard.engine.internal.search;

import dev.boostyard.engine.Search;
import dev.boostyard.engine.Trial;
import dev.boostyard.engine.internal.math.Randomness;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Draws every parameter evenly from its axis. */
record RandomSampler(Space space, Randomness random) implements Sampler {
  /** After so many draws that were all tried before, a small space counts as used up. */
  private static final int MOST_DRAWS = 20 * Search.MOST_TRIALS;

  @Override
  public List<Map<String, Object>> propose(List<Trial> tried, int count) {
    Randomness ofBatch = random.split(tried.size());
    return IntStream.range(0, MOST_DRAWS)
        .mapToObj(draw -> space.at(space.draw(ofBatch.split(draw))))
        .filter(space.triedBy(tried)::add)
        .limit(count)
        .toList();
  }
}
