package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.internal.params.ParameterTable.NUM_PARALLEL_TREE;
import static dev.boostyard.engine.internal.params.ParameterTable.SEED;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.device.BinnedTree;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.RawSet;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.tree.TreeGrower;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ordinary boosting: each round grows trees, and adds them to the margins. */
final class Gbtree implements BoostingMethod {
  private final RunState run;
  private final BinLayout layout;
  private final Function<Device, TreeGrower> growers;
  private final ExecutionContext context;
  private @Nullable TreeGrower grower;

  Gbtree(
      RunState run,
      BinLayout layout,
      Function<Device, TreeGrower> growers,
      ExecutionContext context) {
    this.run = run;
    this.layout = layout;
    this.growers = growers;
    this.context = context;
  }

  @Override
  public List<Member> next(int round, float eta, Device device) {
    List<Member> trees = grow(round, eta, device);
    addToEvaluationSets(trees, device);
    return trees;
  }

  /** Fits trees to the gradients at the device's margins, and adds them to those alone. */
  List<Member> grow(int round, float eta, Device device) {
    if (grower == null || !grower.uses(device)) {
      grower = growers.apply(device);
    }
    Randomness random =
        Randomness.of(run.settings().get(SEED)).split(Randomness.Purpose.TREES).split(round);
    int parallelTrees = run.settings().get(NUM_PARALLEL_TREE);
    device.computeGradients(round);
    List<Member> trees = new ArrayList<>();
    for (int output = 0; output < run.margins().length; output += run.leafSize()) {
      for (int i = 0; i < parallelTrees; i++) {
        Booster.requireUninterrupted();
        var tree = grower.grow(output, eta / parallelTrees, random.split(trees.size()));
        trees.add(new Member(tree, output, 1));
      }
    }
    return List.copyOf(trees);
  }

  @Override
  public void replay(List<Round> saved, List<Float> etas, Device device) {
    List<Member> trees = Round.treesOf(saved);
    addTrees(trees, layout, device);
    addToEvaluationSets(trees, device);
  }

  private void addToEvaluationSets(List<Member> trees, Device device) {
    device.addToEvaluationSets(trees);
    List<RawSet> onHost = new ArrayList<>(run.evaluation());
    onHost.removeIf(set -> device.evaluationSet(set).isPresent());
    RawSet.addTrees(trees, onHost, context);
  }

  static void addTrees(List<Member> trees, BinLayout layout, Device device) {
    for (Member tree : trees) {
      Booster.requireUninterrupted();
      device.addTree(tree.output(), BinnedTree.of(tree, layout).orElseThrow(History::ofOtherData));
    }
  }
}
