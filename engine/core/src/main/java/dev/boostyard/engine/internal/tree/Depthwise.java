package dev.boostyard.engine.internal.tree;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** {@code grow_policy=depthwise}: splits a whole level at a time, from left to right. */
final class Depthwise implements GrowPolicy {
  private final Queue<Node> level = new ArrayDeque<>();

  @Override
  public void add(Node leaf) {
    level.add(leaf);
  }

  @Override
  public boolean isEmpty() {
    return level.isEmpty();
  }

  @Override
  public List<Node> takeNext(int limit) {
    List<Node> taken = new ArrayList<>();
    while (!level.isEmpty() && taken.size() < limit) {
      taken.add(level.remove());
    }
    return taken;
  }

  /** The first half of the waiting leaves, rounded up. */
  List<Node> takeHalf(int limit) {
    return takeNext(Math.min(limit, Math.ceilDiv(level.size(), 2)));
  }

  /** A leaf is left out of its level only when the tree is full. */
  @Override
  public List<Node> likelyNext(int limit) {
    return List.of();
  }
}
