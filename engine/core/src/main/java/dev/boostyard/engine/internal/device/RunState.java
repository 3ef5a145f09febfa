package dev.boostyard.engine.internal.device;

import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ThreadPool;

/**
 * What one run gives its device, beside the dataset.
 *
 * @param margins where boosting starts, as {@code [output][row]}; the device may write to them
 * @param objective computes gradients on the host
 * @param poolSize the most histograms that the grower will hold at once
 * @param sharesDevice whether the device will {@link Device#switchTo} other runs, whose objectives
 *     may leave rows out by giving them no gradient
 */
public record RunState(
    Settings settings,
    float[][] margins,
    Objective objective,
    SplitRules rules,
    int poolSize,
    ThreadPool threads,
    boolean sharesDevice) {
  /** How many outputs one tree fits: all of them if leaves are vectors, and otherwise 1. */
  public int leafSize() {
    return settings.hasVectorLeaves() ? margins.length : 1;
  }
}
