package dev.boostyard.api;

import java.util.List;

/**
 * The first rows of a dataset, as text.
 *
 * @param columns the names; a sparse dataset has one more, "features", for each row's entries
 * @param rows each row's cells, trimmed and cut after 200 characters
 */
public record DatasetPreview(List<String> columns, List<List<String>> rows) {}
