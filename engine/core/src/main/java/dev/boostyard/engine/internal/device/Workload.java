package dev.boostyard.engine.internal.device;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ThreadPool;

/**
 * What a device is opened with.
 *
 * @param margins where boosting starts, as {@code [output][row]}; the device may write to them
 * @param objective computes gradients on the host
 * @param poolSize the most histograms that the grower will hold at once
 */
public record Workload(
    Settings settings,
    BinLayout layout,
    BinnedRows rows,
    Targets targets,
    float[][] margins,
    Objective objective,
    SplitRules rules,
    int poolSize,
    ThreadPool threads) {}
