package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.internal.params.ParameterTable.MAX_BIN;

import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.internal.binning.Binning;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.dataset.TrainingData;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.device.Workload;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.params.Constraints;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.predict.Forest;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.tree.HistogramPool;
import java.util.ArrayList;
import java.util.List;

/** All that boosting needs of the data. Nothing here keeps the training rows' raw values. */
public record BinnedData(
    Workload workload,
    Constraints constraints,
    Ensemble start,
    Evaluator trainingScores,
    List<EvaluationSet> evaluationSets) {
  record EvaluationSet(Rows rows, float[][] margins, Evaluator scores) {}

  /** Bins the training rows; {@code start} is the model so far, which may have no trees. */
  public static BinnedData of(
      TrainingData data, Objective objective, Ensemble start, ExecutionContext context) {
    Settings settings = data.settings();
    Link link = start.header().link();
    Rows training = data.training();
    var trainingScores =
        new Evaluator(TrainingSpec.TRAINING_SET, training.targets(), settings, link, context);
    List<EvaluationSet> evaluationSets = new ArrayList<>();
    data.evaluation()
        .forEach(
            (name, rows) -> {
              var scores = new Evaluator(name, rows.targets(), settings, link, context);
              evaluationSets.add(new EvaluationSet(rows, margins(rows, start, context), scores));
            });

    Constraints constraints = Constraints.resolve(settings, data.features());
    Binning.Result binned =
        Binning.bin(training, data.features(), data.sparse(), settings.get(MAX_BIN), context);
    var workload =
        new Workload(
            settings,
            binned.layout(),
            binned.rows(),
            training.targets(),
            margins(training, start, context),
            objective,
            SplitRules.of(settings, constraints.monotone()),
            HistogramPool.sizeFor(binned.layout()),
            context.threads());
    return new BinnedData(workload, constraints, start, trainingScores, evaluationSets);
  }

  private static float[][] margins(Rows rows, Ensemble model, ExecutionContext context) {
    float[][] margins = rows.startingMargins(model.header().baseMargins());
    if (!model.rounds().isEmpty()) {
      rows.addTrees(new Forest(model.members()), margins, context);
    }
    return margins;
  }
}
