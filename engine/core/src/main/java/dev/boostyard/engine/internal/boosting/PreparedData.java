package dev.boostyard.engine.internal.boosting;

import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.binning.RowSubset;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.SequencedMap;

/**
 * All that is read and binned once, for any number of runs.
 *
 * @param settings with the objective and the number of classes settled
 * @param evaluation by name, in reporting order; these keep their raw values
 */
public record PreparedData(
    Settings settings, BinnedDataset training, SequencedMap<String, Rows> evaluation) {
  /** The same, with only some training rows. All nodes must call this together. */
  public PreparedData select(RowSubset rows, ExecutionContext context) {
    return new PreparedData(settings, training.select(rows, context), evaluation);
  }
}
