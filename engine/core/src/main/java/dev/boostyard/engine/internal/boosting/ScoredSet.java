package dev.boostyard.engine.internal.boosting;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.dataset.Fold;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.predict.Forest;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.List;

/** Rows whose metrics a booster reports after every round. */
interface ScoredSet {

  /** The metrics once these trees have been added. The device's margins have them already. */
  List<MetricValue> scoreAfter(Forest added, Device device);

  static ScoredSet ofTraining(Evaluator evaluator) {
    return (_, device) -> evaluator.evaluate(device);
  }

  /** Rows that are on the device, but get no gradient. */
  static ScoredSet ofHeldOut(
      Fold.Selection heldOut, int outputs, Evaluator evaluator, ExecutionContext context) {
    float[][] margins = new float[outputs][heldOut.rows().length];
    return (_, device) -> {
      heldOut.gather(device.margins(), margins, context);
      return evaluator.evaluate(margins);
    };
  }

  /** An evaluation set, which has raw values and no bins. */
  static ScoredSet ofRawRows(
      Rows rows, Ensemble start, Evaluator evaluator, ExecutionContext context) {
    float[][] margins = rows.marginsOf(start, context);
    return (added, _) -> {
      rows.addTrees(added, margins, context);
      return evaluator.evaluate(margins);
    };
  }
}
