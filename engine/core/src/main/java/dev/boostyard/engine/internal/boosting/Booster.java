package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.internal.params.ParameterTable.SEED;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.device.BinnedTree;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.params.Constraints;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.predict.Forest;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.tree.HistogramPool;
import dev.boostyard.engine.internal.tree.TreeGrower;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Grows the rounds that follow an ensemble. A round depends only on the data, its own number and
 * the trees before it, so boosting can stop after any round and go on from the trees alone.
 */
public final class Booster implements AutoCloseable {
  private record EvaluationSet(Rows rows, float[][] margins, Evaluator scores) {}

  private final Settings settings;
  private final BinLayout layout;
  private final ModelHeader header;
  private final ExecutionContext context;
  private final Evaluator trainingScores;
  private final List<EvaluationSet> evaluationSets = new ArrayList<>();
  private final Device device;
  private final TreeGrower grower;
  private int round;

  /**
   * Opens the device.
   *
   * @param start an intercept, or the continued model that the data was prepared with
   */
  public Booster(
      PreparedData data,
      Objective objective,
      Ensemble start,
      Device.Factory devices,
      ExecutionContext context) {
    BinnedDataset training = data.training();
    this.settings = data.settings();
    this.layout = training.layout();
    this.header = start.header();
    this.round = start.rounds().size();
    this.context = context;
    trainingScores =
        new Evaluator(
            TrainingSpec.TRAINING_SET, training.targets(), settings, header.link(), context);
    data.evaluation()
        .forEach(
            (name, rows) -> {
              var scores = new Evaluator(name, rows.targets(), settings, header.link(), context);
              evaluationSets.add(new EvaluationSet(rows, rows.marginsOf(start, context), scores));
            });
    Constraints constraints = Constraints.resolve(settings, training.features());
    var run =
        new RunState(
            settings,
            training.startingMargins(header.baseMargins()),
            objective,
            SplitRules.of(settings, constraints.monotone()),
            HistogramPool.sizeFor(layout),
            context.threads());
    device = devices.open(training, run);
    grower = new TreeGrower(device, training, run, constraints, context.gang());
  }

  /** Adds the rounds of checkpoints to every set's margins, as if they had just been grown. */
  public void replay(List<Round> saved) {
    List<Member> trees = saved.stream().flatMap(past -> past.trees().stream()).toList();
    for (Member tree : trees) {
      requireUninterrupted();
      device.addTree(tree.output(), BinnedTree.of(tree, layout).orElseThrow(History::ofOtherData));
    }
    round += saved.size();
    addToEvaluationSets(trees);
  }

  /** Grows one round's trees, and takes every set's metrics after them. */
  public Round boost() {
    Randomness random =
        Randomness.of(settings.get(SEED)).split(Randomness.Purpose.TREES).split(round);
    device.computeGradients(round);
    List<Member> trees = new ArrayList<>();
    for (int output = 0; output < header.outputs(); output++) {
      for (int i = 0; i < header.parallelTrees(); i++) {
        requireUninterrupted();
        trees.add(new Member(grower.grow(output, random.split(trees.size())), output, 1));
      }
    }
    round++;

    addToEvaluationSets(trees);
    return new Round(List.copyOf(trees), metrics());
  }

  private void addToEvaluationSets(List<Member> trees) {
    var forest = new Forest(trees);
    evaluationSets.forEach(set -> set.rows().addTrees(forest, set.margins(), context));
  }

  private static void requireUninterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("training was interrupted");
    }
  }

  /** Every set's metrics after the trees so far. */
  public List<MetricValue> metrics() {
    List<MetricValue> values = new ArrayList<>(trainingScores.evaluate(device));
    evaluationSets.forEach(set -> values.addAll(set.scores().evaluate(set.margins())));
    return List.copyOf(values);
  }

  @Override
  public void close() {
    device.close();
  }
}
