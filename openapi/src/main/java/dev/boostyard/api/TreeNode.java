package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A split or a leaf.
 *
 * @param id as in the model file and in leaf_indices
 * @param cover the sum of the training rows' hessians
 * @param split null at a leaf
 * @param values what a leaf adds to the margins; empty at a split
 */
public record TreeNode(int id, float cover, @Nullable TreeSplit split, List<Float> values) {}
