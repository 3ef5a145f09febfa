package dev.boostyard.engine;

import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Tree;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One tree of a {@link Model}, to look at. Nodes are numbered as in the model file. */
public final class DecisionTree {
  private final Tree tree;
  private final Ensemble.Member member;
  private final int iteration;

  DecisionTree(Ensemble.Member member, int iteration) {
    this.tree = member.tree();
    this.member = member;
    this.iteration = iteration;
  }

  /** The round that added the tree, from 0. */
  public int iteration() {
    return iteration;
  }

  /** The margin that the tree adds to; 0 if its leaves have a value for each. */
  public int output() {
    return member.output();
  }

  /** What dart has scaled the tree by, which {@link #values} includes; 1 in other models. */
  public float weight() {
    return member.weight();
  }

  /** The nodes level by level, the root first. */
  public List<Integer> nodes() {
    return Arrays.stream(tree.levelOrder()).boxed().toList();
  }

  public boolean isLeaf(int node) {
    return tree.isLeaf(node);
  }

  /** The sum of the hessians of the training rows that reached the node. */
  public float cover(int node) {
    return tree.hessianSums()[node];
  }

  /** What a leaf adds to the margins from {@link #output} on. */
  public List<Float> values(int leaf) {
    return IntStream.range(0, tree.leafSize())
        .mapToObj(component -> tree.leafValue(leaf, component) * member.weight())
        .toList();
  }

  public int feature(int split) {
    return tree.features()[split];
  }

  public boolean isCategorical(int split) {
    return tree.rightCategories()[split] != null;
  }

  /** At a numeric split, smaller values go left. */
  public float threshold(int split) {
    return tree.conditions()[split];
  }

  /** The codes that go right at a categorical split, which {@link Model#categories} names. */
  public List<Integer> rightCategories(int split) {
    int[] codes = tree.rightCategories()[split];
    return codes == null ? List.of() : Arrays.stream(codes).boxed().toList();
  }

  public boolean missingGoesLeft(int split) {
    return tree.missingGoesLeft()[split];
  }

  public int left(int split) {
    return tree.left()[split];
  }

  public int right(int split) {
    return tree.right()[split];
  }

  public float gain(int split) {
    return tree.gains()[split];
  }
}
