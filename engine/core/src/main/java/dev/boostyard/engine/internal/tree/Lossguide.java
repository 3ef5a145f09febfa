package dev.boostyard.engine.internal.tree;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** {@code grow_policy=lossguide}: splits the leaf that gains most, and on a tie the older one. */
final class Lossguide implements GrowPolicy {
  private final NavigableSet<Node> byGain =
      new TreeSet<>(
          Comparator.<Node>comparingDouble(leaf -> -leaf.split().gain())
              .thenComparingInt(leaf -> leaf.number));

  @Override
  public void add(Node leaf) {
    byGain.add(leaf);
  }

  @Override
  public boolean isEmpty() {
    return byGain.isEmpty();
  }

  @Override
  public List<Node> takeNext(int limit) {
    return List.of(byGain.removeFirst());
  }

  @Override
  public List<Node> likelyNext(int limit) {
    return byGain.stream().limit(limit).toList();
  }
}
