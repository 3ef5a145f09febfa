package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.internal.params.ParameterTable.BASE_SCORE;
import static dev.boostyard.engine.internal.params.ParameterTable.BOOST_FROM_AVERAGE;
import static dev.boostyard.engine.internal.params.ParameterTable.LAMBDARANK_UNBIASED;
import static dev.boostyard.engine.internal.params.ParameterTable.NUM_PARALLEL_TREE;

import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.ModelSignatures;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.params.Compatibility;
import dev.boostyard.engine.internal.params.ObjectiveSettings;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.params.TreeParameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The model before a run's first round. */
public final class StartingPoint {
  private static final float NEUTRAL_SCORE = 0.5f;

  private StartingPoint() {}

  /** An intercept and no trees. */
  public static Ensemble fresh(PreparedData data, ColumnRoles roles, Objective objective) {
    Settings settings = data.settings();
    boolean estimated =
        settings.get(BOOST_FROM_AVERAGE)
            && !settings.has(BASE_SCORE)
            && data.custom().objective() == null;
    float[] baseScore = estimated ? objective.estimateBaseScore() : given(settings, roles);
    return new Ensemble(header(data, roles, baseScore, estimated, Map.of()), List.of());
  }

  /**
   * The model's intercept and trees, under a header that also knows the new categories. An update
   * starts without the trees.
   */
  public static Ensemble continuing(Ensemble model, PreparedData data, ColumnRoles roles) {
    ModelHeader old = model.header();
    Map<String, String> attributes = new HashMap<>(old.attributes());
    attributes.keySet().removeIf(name -> name.startsWith("best_"));
    ModelHeader header = header(data, roles, old.baseScore(), old.baseScoreEstimated(), attributes);
    if (data.settings().updatesTrees()) {
      return new Ensemble(header, List.of());
    }
    boolean keepsBias = data.settings().get(LAMBDARANK_UNBIASED) && old.objective().isRanking();
    return new Ensemble(
        keepsBias ? header.withPositionBias(old.positionBias()) : header, model.rounds());
  }

  private static float[] given(Settings settings, ColumnRoles roles) {
    float[] given =
        settings.has(BASE_SCORE) ? settings.getFloats(BASE_SCORE) : new float[] {NEUTRAL_SCORE};
    float[] scores = new float[Compatibility.outputs(settings, roles).orElseThrow()];
    for (int output = 0; output < scores.length; output++) {
      scores[output] = given[given.length == 1 ? 0 : output];
    }
    return scores;
  }

  private static ModelHeader header(
      PreparedData data,
      ColumnRoles roles,
      float[] baseScore,
      boolean estimated,
      Map<String, String> attributes) {
    Settings settings = data.settings();
    BinnedDataset dataset = data.training();
    return new ModelHeader(
        dataset.features(),
        settings.objective(),
        ObjectiveSettings.block(settings),
        baseScore,
        estimated,
        settings.get(NUM_PARALLEL_TREE),
        dataset.classLabels(),
        roles.baseMargin(),
        dataset.signature() == null
            ? null
            : ModelSignatures.toKeep(dataset.signature(), dataset.features(), roles),
        TreeParameters.of(settings, dataset.features()),
        attributes);
  }
}
