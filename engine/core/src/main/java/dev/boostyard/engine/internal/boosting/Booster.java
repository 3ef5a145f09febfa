package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.internal.params.ParameterTable.SEED;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.device.BinnedTree;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.params.Constraints;
import dev.boostyard.engine.internal.predict.Forest;
import dev.boostyard.engine.internal.tree.TreeGrower;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Grows the rounds of one model. A round depends only on the data, its own number and the trees
 * before it, so boosting can stop after any round and go on from the trees alone.
 *
 * <p>Between rounds a booster holds only its margins, and any {@link Worker} can take it up.
 */
public final class Booster {
  private final BinnedDataset data;
  private final long trainingRows;
  private final ModelHeader header;
  private final Constraints constraints;
  private final RunState run;
  private final List<ScoredSet> sets;
  private final Collective gang;
  private @Nullable TreeGrower grower;
  private int round;

  Booster(
      BinnedDataset data,
      long trainingRows,
      Ensemble start,
      Constraints constraints,
      RunState run,
      List<ScoredSet> sets,
      Collective gang) {
    this.data = data;
    this.trainingRows = trainingRows;
    this.header = start.header();
    this.constraints = constraints;
    this.run = run;
    this.sets = sets;
    this.gang = gang;
    this.round = start.rounds().size();
  }

  /**
   * Adds the rounds of checkpoints to every set's margins, as if they had just been grown, and
   * checks that they score the rows as they did. A release that reads a column differently would
   * otherwise go on from trees that no longer fit it.
   */
  public void replay(List<Round> saved, Worker worker) {
    Device device = worker.deviceFor(run);
    List<Member> trees = saved.stream().flatMap(past -> past.trees().stream()).toList();
    addTrees(trees, data.layout(), device);
    round += saved.size();
    if (!saved.isEmpty() && !score(trees, device).equals(saved.getLast().metrics())) {
      throw History.ofOtherData();
    }
  }

  static void addTrees(List<Member> trees, BinLayout layout, Device device) {
    for (Member tree : trees) {
      requireUninterrupted();
      device.addTree(tree.output(), BinnedTree.of(tree, layout).orElseThrow(History::ofOtherData));
    }
  }

  /** Grows one round's trees, and takes every set's metrics after them. */
  public Round boost(Worker worker) {
    Device device = worker.deviceFor(run);
    if (grower == null || !grower.uses(device)) {
      grower = new TreeGrower(device, data, trainingRows, run, constraints, gang);
    }
    Randomness random =
        Randomness.of(run.settings().get(SEED)).split(Randomness.Purpose.TREES).split(round);
    device.computeGradients(round);
    List<Member> trees = new ArrayList<>();
    for (int output = 0; output < header.outputs(); output++) {
      for (int i = 0; i < header.parallelTrees(); i++) {
        requireUninterrupted();
        trees.add(new Member(grower.grow(output, random.split(trees.size())), output, 1));
      }
    }
    round++;
    return new Round(List.copyOf(trees), score(trees, device));
  }

  private List<MetricValue> score(List<Member> added, Device device) {
    var forest = new Forest(added);
    List<MetricValue> values = new ArrayList<>();
    sets.forEach(set -> values.addAll(set.scoreAfter(forest, device)));
    return List.copyOf(values);
  }

  static void requireUninterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("training was interrupted");
    }
  }
}
