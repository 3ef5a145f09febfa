package dev.boostyard.engine.internal.boosting;

import dev.boostyard.engine.internal.boosting.Dropout.Drop;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.math.FixedPoint;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.model.Tree;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Boosting with {@link Dropout}. A round takes rows through the dropped and the new trees only,
 * since the {@link TreeSums} of the others stay as they are.
 */
final class Dart implements BoostingMethod {
  private final Gbtree gbtree;
  private final Dropout dropout;
  private final TreeSums training;
  private final List<TreeSums> all;

  /** By output, the sum of every tree's largest leaf, which no row's sum can exceed. */
  private final double[] bounds;

  /** Those of the sums; empty until they have been made. */
  private List<FixedPoint> scales = List.of();

  Dart(Gbtree gbtree, Dropout dropout, TreeSums training, List<TreeSums> evaluation) {
    this.gbtree = gbtree;
    this.dropout = dropout;
    this.training = training;
    this.all = Stream.concat(Stream.of(training), evaluation.stream()).toList();
    this.bounds = new double[training.outputs()];
    raiseBounds(dropout.members());
  }

  @Override
  public List<Member> next(int round, float eta, Device device) {
    if (scales.isEmpty()) {
      add(List.of());
    }
    Drop drop = dropout.draw(eta);
    List<Member> dropped = dropout.dropped(drop);
    all.forEach(sums -> sums.drop(dropped, drop.factor()));
    device.changeMargins(training::writeMargins);

    List<Member> grown = gbtree.grow(round, eta, device);

    raiseBounds(grown);
    add(dropout.endRound(drop, grown));
    writeMargins(device);
    return grown;
  }

  @Override
  public void replay(List<Round> saved, List<Float> etas, Device device) {
    dropout.replay(saved, etas);
    raiseBounds(Round.treesOf(saved));
    add(List.of());
    writeMargins(device);
  }

  /** Adds the newest trees to the sums, or sums all trees anew if they have outgrown the scales. */
  private void add(List<Member> newest) {
    List<FixedPoint> needed = Arrays.stream(bounds).mapToObj(Dart::scaleFor).toList();
    if (needed.equals(scales)) {
      all.forEach(sums -> sums.add(newest));
      return;
    }
    scales = needed;
    for (TreeSums sums : all) {
      Booster.requireUninterrupted();
      sums.clear(scales);
      sums.add(dropout.members());
    }
  }

  /** It changes only when the bound has grown sixteenfold. */
  private static FixedPoint scaleFor(double bound) {
    return FixedPoint.covering(Math.scalb(1f, Math.getExponent(bound) | 3), 1);
  }

  private void writeMargins(Device device) {
    device.changeMargins(training::writeMargins);
    all.stream().skip(1).forEach(TreeSums::writeMargins);
  }

  /** Weights only shrink, so a bound holds for good, and is the same if the run is continued. */
  private void raiseBounds(List<Member> trees) {
    for (Member member : trees) {
      for (int component = 0; component < member.tree().leafSize(); component++) {
        bounds[member.output() + component] +=
            largestLeaf(member.tree(), component) * Math.max(1, Math.abs(member.weight()));
      }
    }
  }

  private static double largestLeaf(Tree tree, int component) {
    return Arrays.stream(tree.levelOrder())
        .filter(tree::isLeaf)
        .mapToDouble(leaf -> Math.abs(tree.leafValue(leaf, component)))
        .max()
        .orElseThrow();
  }
}
