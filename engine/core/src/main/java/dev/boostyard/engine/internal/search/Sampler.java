package dev.boostyard.engine.internal.search;

import dev.boostyard.engine.Trial;
import java.util.List;
import java.util.Map;

/** Chooses points of a space. What it chooses depends on its arguments and the seed alone. */
interface Sampler {

  /**
   * Up to {@code count} sets of parameters that have not been tried; fewer once none are left.
   *
   * @param tried the trials of earlier batches that came from this sampler, by number
   */
  List<Map<String, Object>> propose(List<Trial> tried, int count);
}
