package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static dev.boostyard.engine.internal.params.ParameterTable.GAMMA;
import static dev.boostyard.engine.internal.params.ParameterTable.MAX_DEPTH;
import static dev.boostyard.engine.internal.params.ParameterTable.REFRESH_LEAF;

import dev.boostyard.engine.internal.device.RealSum;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Tree;
import dev.boostyard.engine.internal.params.Constraints;
import dev.boostyard.engine.internal.params.Settings;
import java.util.List;

/** XGBoost's {@code refresh} and {@code prune} updaters, at work on a copy of one tree. */
public final class TreeUpdater {
  private final Tree tree;
  private final Settings settings;
  private final SplitRules rules;
  private final float learningRate;

  /** Dart's weight of the leaves, until a refresh fits them anew. */
  private float weight;

  public TreeUpdater(Member member, Settings settings, SplitRules rules, float learningRate) {
    this.tree = member.tree().copy();
    this.weight = member.weight();
    this.settings = settings;
    this.rules = rules;
    this.learningRate = learningRate;
  }

  public Tree tree() {
    return tree;
  }

  /** Takes weights, covers and gains from each node's sums, and leaves too if so set. */
  public void refresh(List<RealSum> sums) {
    boolean refreshesLeaves = settings.get(REFRESH_LEAF);
    // Pruning makes leaves of these weights, and only the old ones are sure to be in order.
    boolean keepsWeights = Constraints.hasMonotone(settings);
    for (int node : tree.levelOrder()) {
      RealSum sum = sums.get(node);
      tree.baseWeights()[node] = keepsWeights ? tree.baseWeights()[node] : rules.weight(sum);
      tree.hessianSums()[node] = (float) sum.hessian();
      if (!tree.isLeaf(node)) {
        double children =
            rules.bestScore(sums.get(tree.left()[node]))
                + rules.bestScore(sums.get(tree.right()[node]));
        tree.gains()[node] = (float) (children - rules.bestScore(sum));
      } else if (refreshesLeaves) {
        tree.conditions()[node] = tree.baseWeights()[node] * learningRate;
      }
    }
    weight = refreshesLeaves ? 1 : weight;
  }

  /**
   * From the bottom up, undoes each split into two leaves that gains less than {@code gamma} or
   * lies below {@code max_depth}. The two stay in the arrays, as in XGBoost's files.
   */
  public void prune() {
    int[] order = tree.levelOrder();
    int[] depths = new int[tree.size()];
    for (int node : order) {
      if (!tree.isLeaf(node)) {
        depths[tree.left()[node]] = depths[node] + 1;
        depths[tree.right()[node]] = depths[node] + 1;
      }
    }
    int maxDepth = settings.get(MAX_DEPTH);
    float leastGain = settings.getFloat(GAMMA);
    for (int i = order.length - 1; i >= 0; i--) {
      int node = order[i];
      boolean isLowest =
          !tree.isLeaf(node) && tree.isLeaf(tree.left()[node]) && tree.isLeaf(tree.right()[node]);
      boolean isTooDeep = maxDepth > 0 && depths[node] >= maxDepth;
      if (isLowest && (isTooDeep || tree.gains()[node] < leastGain)) {
        makeLeaf(node);
      }
    }
  }

  private void makeLeaf(int node) {
    tree.conditions()[tree.left()[node]] = 0;
    tree.conditions()[tree.right()[node]] = 0;
    tree.left()[node] = Tree.NONE;
    tree.right()[node] = Tree.NONE;
    tree.features()[node] = 0;
    tree.missingGoesLeft()[node] = false;
    tree.rightCategories()[node] = null;
    tree.gains()[node] = 0;
    tree.conditions()[node] = tree.baseWeights()[node] * learningRate;
  }

  /** The tree, with its weight in its leaves, and in those that a later pruning may make. */
  public Tree finish() {
    for (int node : tree.levelOrder()) {
      tree.baseWeights()[node] *= weight;
      if (tree.isLeaf(node)) {
        tree.conditions()[node] *= weight;
        if (!Float.isFinite(tree.conditions()[node]) || !Float.isFinite(tree.hessianSums()[0])) {
          throw DATA.error(TreeGrower.overflow("leaves"));
        }
      }
    }
    return tree;
  }
}
