package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.internal.params.ParameterTable.MAX_BIN;
import static dev.boostyard.engine.internal.params.ParameterTable.SEED;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.internal.binning.Binning;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.dataset.TrainingData;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.device.Workload;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.params.Constraints;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.predict.Forest;
import dev.boostyard.engine.internal.support.Team;
import dev.boostyard.engine.internal.tree.Histograms;
import dev.boostyard.engine.internal.tree.TreeGrower;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Grows the rounds that follow an ensemble. A round depends only on the data, its own number and
 * the trees before it, so boosting can stop after any round and go on from the trees alone.
 */
public final class Booster implements AutoCloseable {
  private record EvaluationSet(Rows rows, float[][] margins, Scoreboard scores) {}

  private final Settings settings;
  private final ModelHeader header;
  private final Team team;
  private final Scoreboard trainingScores;
  private final List<EvaluationSet> evaluationSets = new ArrayList<>();
  private final Device device;
  private final TreeGrower grower;
  private int round;

  /**
   * Bins the training rows and opens the device. Nothing here keeps the rows' raw values.
   *
   * @param start the model so far, which may have no trees
   */
  public Booster(
      TrainingData data, Objective objective, Ensemble start, Device.Factory devices, Team team) {
    this.settings = data.settings();
    this.header = start.header();
    this.round = start.rounds().size();
    this.team = team;
    Rows training = data.training();
    trainingScores =
        new Scoreboard(
            TrainingSpec.TRAINING_SET, training.targets(), settings, header.link(), team);
    data.evaluation()
        .forEach(
            (name, rows) -> {
              var scores = new Scoreboard(name, rows.targets(), settings, header.link(), team);
              evaluationSets.add(new EvaluationSet(rows, margins(rows, start), scores));
            });

    Constraints constraints = Constraints.resolve(settings, data.features());
    Binning.Result binned =
        Binning.bin(training, data.features(), data.sparse(), settings.get(MAX_BIN), team);
    var workload =
        new Workload(
            settings,
            binned.layout(),
            binned.rows(),
            training.targets(),
            margins(training, start),
            objective,
            SplitRules.of(settings, constraints.monotone()),
            Histograms.shelvesFor(binned.layout()),
            team.threads());
    device = devices.open(workload);
    grower = new TreeGrower(device, workload, constraints, team.nodes());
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

    List<MetricValue> values = new ArrayList<>(trainingScores.evaluate(device));
    var forest = new Forest(trees);
    for (EvaluationSet set : evaluationSets) {
      set.rows.addTrees(forest, set.margins, team);
      values.addAll(set.scores.evaluate(set.margins));
    }
    return new Round(List.copyOf(trees), List.copyOf(values));
  }

  /** With the number of classes and everything else settled. */
  public Settings settings() {
    return settings;
  }

  private float[][] margins(Rows rows, Ensemble model) {
    float[][] margins = rows.startingMargins(model.header().baseMargins());
    if (!model.rounds().isEmpty()) {
      rows.addTrees(new Forest(model.members()), margins, team);
    }
    return margins;
  }

  @Override
  public void close() {
    device.close();
  }
}
