package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.internal.params.ParameterTable.SEED;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.predict.Forest;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.tree.TreeGrower;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Grows the rounds that follow an ensemble. A round depends only on the data, its own number and
 * the trees before it, so boosting can stop after any round and go on from the trees alone.
 */
public final class Booster implements AutoCloseable {
  private final Settings settings;
  private final ModelHeader header;
  private final ExecutionContext context;
  private final Evaluator trainingScores;
  private final List<BinnedData.EvaluationSet> evaluationSets;
  private final Device device;
  private final TreeGrower grower;
  private int round;

  /** Opens the device. */
  public Booster(BinnedData data, Device.Factory devices, ExecutionContext context) {
    this.settings = data.workload().settings();
    this.header = data.start().header();
    this.round = data.start().rounds().size();
    this.context = context;
    trainingScores = data.trainingScores();
    evaluationSets = data.evaluationSets();
    device = devices.open(data.workload());
    grower = new TreeGrower(device, data.workload(), data.constraints(), context.gang());
  }

  /** Grows one round's trees, and takes every set's metrics after them. */
  public Round boost() {
    Randomness random =
        Randomness.of(settings.get(SEED)).split(Randomness.Purpose.TREES).split(round);
    device.computeGradients(round);
    List<Member> trees = new ArrayList<>();
    for (int output = 0; output < header.outputs(); output++) {
      for (int i = 0; i < header.parallelTrees(); i++) {
        if (Thread.currentThread().isInterrupted()) {
          throw new CancellationException("training was interrupted");
        }
        trees.add(new Member(grower.grow(output, random.split(trees.size())), output, 1));
      }
    }
    round++;

    var forest = new Forest(trees);
    evaluationSets.forEach(set -> set.rows().addTrees(forest, set.margins(), context));
    return new Round(List.copyOf(trees), metrics());
  }

  /** Every set's metrics after the trees so far. */
  public List<MetricValue> metrics() {
    List<MetricValue> values = new ArrayList<>(trainingScores.evaluate(device));
    evaluationSets.forEach(set -> values.addAll(set.scores().evaluate(set.margins())));
    return List.copyOf(values);
  }

  /** With the number of classes and everything else settled. */
  public Settings settings() {
    return settings;
  }

  @Override
  public void close() {
    device.close();
  }
}
