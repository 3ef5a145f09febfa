package dev.boostyard.engine.internal.dataset;

import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.params.Settings;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The data of a run, with what all nodes have agreed on about it.
 *
 * @param settings with the objective and the number of classes settled
 * @param signature of all the columns that were read; null if the tables had none
 * @param classLabels by class number; empty if the labels are used as they stand
 * @param evaluation by name, in reporting order
 * @param folds null unless rows are cross-validated, or a search holds some out
 */
public record TrainingData(
    Settings settings,
    FeatureSet features,
    @Nullable Signature signature,
    boolean sparse,
    List<String> classLabels,
    Rows training,
    SequencedMap<String, Rows> evaluation,
    @Nullable FoldAssignment folds) {}
