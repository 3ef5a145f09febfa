package dev.boostyard.api;

import java.util.List;

/**
 * One tree of a model.
 *
 * @param iteration the round that added it, from 0 as in XGBoost
 * @param output the margin that it adds to; 0 where leaves have a value for each
 * @param weight what dart has scaled the tree by, which its leaves' values include; otherwise 1
 * @param nodes level by level, the root first
 */
public record ModelTree(int iteration, int output, float weight, List<TreeNode> nodes) {}
