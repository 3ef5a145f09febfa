package dev.boostyard.engine;

import dev.boostyard.engine.TrainingListener.Phase;
import dev.boostyard.engine.internal.binning.RowSubset;
import dev.boostyard.engine.internal.boosting.Booster;
import dev.boostyard.engine.internal.boosting.History;
import dev.boostyard.engine.internal.boosting.PreparedData;
import dev.boostyard.engine.internal.boosting.StartingPoint;
import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Optional;

/** Boosts one model on binned rows. All that changes during training belongs to the run. */
final class TrainingRun {
  private final TrainingSpec spec;
  private final Setup setup;
  private final PreparedData data;
  private final ExecutionContext context;

  TrainingRun(
      TrainingSpec spec, Setup setup, PreparedData data, RowSubset rows, ExecutionContext context) {
    this.spec = spec;
    this.setup = setup;
    this.data = data.select(rows, context);
    this.context = context;
  }

  TrainingResult train(Device.Factory devices) {
    Targets targets = data.training().targets();
    Objective objective = Objective.of(data.settings(), targets, context);
    Ensemble start =
        spec.continuedModel()
            .map(model -> StartingPoint.continuing(model.ensemble(), data, spec.roles()))
            .orElseGet(() -> StartingPoint.fresh(data, spec.roles(), objective));
    var history = new History(spec, start, targets.totalRows());
    setup.resumed.forEach(checkpoint -> history.restore(checkpoint.saved()));
    try (var booster = new Booster(data, objective, start, devices, context)) {
      booster.replay(history.after(0).rounds());
      return boost(booster, history);
    }
  }

  private TrainingResult boost(Booster booster, History history) {
    setup.listener.onPhase(Phase.BOOSTING);
    if (history.rounds() > 0) {
      history.checkRestored(booster.metrics());
    }
    Optional<CheckpointSchedule> checkpoints =
        Optional.ofNullable(setup.checkpoints).map(asked -> new CheckpointSchedule(asked, history));
    while (!history.isComplete()) {
      Round round = booster.boost();
      history.add(round);
      setup.listener.onRound(history.rounds(), spec.rounds(), round.metrics());
      checkpoints.ifPresent(CheckpointSchedule::afterRound);
    }
    var model = new Model(history.conclude());
    history.earlyStop().ifPresent(setup.listener::onNote);
    return new TrainingResult(model, history.metrics(), new Parameters(data.settings()));
  }
}
