package dev.boostyard.api;

import java.util.List;

/**
 * What a model takes and gives.
 *
 * @param features in order. Of features without names, only those that some split uses.
 * @param missing the spellings of a missing value that training was given
 * @param defaultMissing whether the usual spellings, such as NA, are missing too
 * @param baseMarginColumns the columns that a row needs beside its features
 * @param outputs how many margins a row gets
 * @param classLabels a classifier's labels, by class number
 * @param alphas the quantile or expectile that each output estimates, in such a model
 */
public record ModelSignature(
    String objective,
    int trees,
    List<ModelFeature> features,
    List<String> missing,
    boolean defaultMissing,
    List<String> baseMarginColumns,
    int outputs,
    List<String> classLabels,
    List<Float> alphas) {}
