package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.internal.params.ParameterTable.ETA;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Grows the rounds of one model. A round depends only on the data, its own number and the rounds
 * before it, so boosting can stop after any round and go on from what those hold.
 *
 * <p>Between rounds a booster holds only its margins, and any {@link Worker} can take it up.
 */
public final class Booster {
  private final RunState run;
  private final BoostingMethod method;
  private final List<ScoredSet> sets;
  private int round;

  Booster(Ensemble start, RunState run, BoostingMethod method, List<ScoredSet> sets) {
    this.run = run;
    this.method = method;
    this.sets = sets;
    this.round = start.rounds().size();
    run.objective().resumeFrom(start.header().positionBias());
  }

  /**
   * Adds the rounds of checkpoints to every set's margins, as if they had just been grown, and
   * checks that they score the rows as they did. A release that reads a column differently would
   * otherwise go on from trees that no longer fit it.
   *
   * @param etas the learning rate of each
   */
  public void replay(List<Round> saved, List<Float> etas, Worker worker) {
    Device device = worker.deviceFor(run);
    if (saved.isEmpty()) {
      return;
    }
    method.replay(saved, etas, device);
    saved.getLast().biases().forEach(run.objective()::resumeFrom);
    round += saved.size();
    if (!score(device).equals(saved.getLast().metrics())) {
      throw History.ofOtherData();
    }
  }

  /** Makes one round's trees, and takes every set's metrics after them. */
  public Round boost(Worker worker) {
    return boost(run.settings().getFloat(ETA), worker);
  }

  /** The same, at another learning rate. */
  public Round boost(float eta, Worker worker) {
    Device device = worker.deviceFor(run);
    List<Member> trees = method.next(round, eta, device);
    round++;
    return new Round(trees, score(device), run.objective().positionBias().stream().toList());
  }

  private List<MetricValue> score(Device device) {
    List<MetricValue> values = new ArrayList<>();
    sets.forEach(set -> values.addAll(set.score(round - 1, device)));
    return List.copyOf(values);
  }

  static void requireUninterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("training was interrupted");
    }
  }
}
