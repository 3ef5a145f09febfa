package dev.boostyard.engine.internal.model;

import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a model says besides its trees.
 *
 * @param objectiveSettings the objective's parameter block, spelled as in the file, and any {@link
 *     PositionBias}
 * @param baseScore one value per output, as stored: see {@link Link#toMargins}
 * @param baseScoreEstimated false if the user set {@code base_score}
 * @param classLabels a classifier's labels by class number; empty if they are those numbers
 * @param baseMarginColumns the columns that replaced the intercept in training, if any
 * @param signature null if the file has no record of it
 * @param treeParameters those that shaped the trees and were not defaults; null if the file has no
 *     record of them
 * @param attributes XGBoost's free attributes, such as {@code best_iteration}
 */
public record ModelHeader(
    FeatureSet features,
    ObjectiveKind objective,
    Map<String, String> objectiveSettings,
    float[] baseScore,
    boolean baseScoreEstimated,
    int parallelTrees,
    List<String> classLabels,
    List<String> baseMarginColumns,
    @Nullable Signature signature,
    @Nullable Map<String, String> treeParameters,
    Map<String, String> attributes) {

  /** The attribute that marks quantiles from a version of XGBoost that let them cross. */
  public static final String UNSORTED_QUANTILES = "boostyard_unsorted_quantiles";

  /** Classes, label columns or alphas. */
  public int outputs() {
    return baseScore.length;
  }

  /** How this model's margins become predictions. */
  public Link link() {
    return objective.link() == Link.SORTED && attributes.containsKey(UNSORTED_QUANTILES)
        ? Link.IDENTITY
        : objective.link();
  }

  /** The columns that a signature describes. Sparse features, perhaps millions, are all numbers. */
  public static List<String> inputNames(FeatureSet features, List<String> baseMarginColumns) {
    return Stream.concat(features.names().stream(), baseMarginColumns.stream()).toList();
  }

  public float[] baseMargins() {
    return objective.link().toMargins(baseScore);
  }

  public PositionBias positionBias() {
    return PositionBias.in(objectiveSettings);
  }

  public ModelHeader withPositionBias(PositionBias bias) {
    return with(bias.addedTo(objectiveSettings), attributes);
  }

  public ModelHeader withAttributes(Map<String, String> replacement) {
    return with(objectiveSettings, replacement);
  }

  private ModelHeader with(Map<String, String> newSettings, Map<String, String> newAttributes) {
    return new ModelHeader(
        features,
        objective,
        newSettings,
        baseScore,
        baseScoreEstimated,
        parallelTrees,
        classLabels,
        baseMarginColumns,
        signature,
        treeParameters,
        newAttributes);
  }
}
