package dev.boostyard.engine.internal.boosting;

import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.binning.RowSubset;
import dev.boostyard.engine.internal.dataset.Fold;
import dev.boostyard.engine.internal.dataset.FoldAssignment;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that is read and binned once, for any number of runs.
 *
 * @param settings with the objective and the number of classes settled
 * @param rawTraining the same rows with their raw values, where trees are dropped or updated; else
 *     null
 * @param evaluation by name, in reporting order; these keep their raw values
 * @param folds null unless rows are cross-validated, or a search holds some out
 * @param inputRows where there are folds: how many rows the training data had, with dropped ones
 * @param onEveryNode whether each node holds all rows, so that models can train side by side
 */
public record PreparedData(
    Settings settings,
    CustomFunctions custom,
    BinnedDataset training,
    @Nullable Rows rawTraining,
    SequencedMap<String, Rows> evaluation,
    @Nullable FoldAssignment folds,
    long inputRows,
    boolean onEveryNode) {

  /** The same, with only some training rows and no folds. All nodes must call this together. */
  public PreparedData select(RowSubset rows, ExecutionContext context) {
    return rows.equals(RowSubset.ALL)
        ? this
        : new PreparedData(
            settings,
            custom,
            training.select(rows, context),
            null,
            evaluation,
            null,
            inputRows,
            onEveryNode);
  }

  public PreparedData with(Settings other) {
    return new PreparedData(
        other, custom, training, rawTraining, evaluation, folds, inputRows, onEveryNode);
  }

  public PreparedData withoutCustomMetrics() {
    var objectiveOnly = new CustomFunctions(custom.objective(), List.of(), custom.arguments());
    return new PreparedData(
        settings, objectiveOnly, training, rawTraining, evaluation, folds, inputRows, onEveryNode);
  }

  /** The last {@code count} folds, which in time are the latest. All nodes call this together. */
  public List<Fold> lastFolds(int count, ExecutionContext context) {
    FoldAssignment assignment = requireNonNull(folds);
    return IntStream.rangeClosed(assignment.count() - count + 1, assignment.count())
        .mapToObj(number -> assignment.select(number, training.targets(), context))
        .toList();
  }
}
