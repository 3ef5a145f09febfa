package dev.boostyard.api;

import java.util.List;

/**
 * What a model takes and gives.
 *
 * @param features in order. Of features without names, only those that some split uses.
 * @param baseMarginColumns the columns that a row needs beside its features
 * @param outputs how many margins a row gets
 * @param classLabels a classifier's labels, by class number
 */
public record ModelSignature(
    String objective,
    int trees,
    List<ModelFeature> features,
    List<String> baseMarginColumns,
    int outputs,
    List<String> classLabels) {}
