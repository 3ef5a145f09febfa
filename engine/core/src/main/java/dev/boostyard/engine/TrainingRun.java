package dev.boostyard.engine;

import static dev.boostyard.engine.internal.params.ParameterTable.EARLY_STOPPING_ROUNDS;
import static dev.boostyard.engine.internal.params.ParameterTable.ETA;
import static dev.boostyard.engine.internal.params.ParameterTable.ROUNDS;
import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.TrainingListener.Phase;
import dev.boostyard.engine.internal.boosting.Booster;
import dev.boostyard.engine.internal.boosting.Boosters;
import dev.boostyard.engine.internal.boosting.Cores;
import dev.boostyard.engine.internal.boosting.History;
import dev.boostyard.engine.internal.boosting.PreparedData;
import dev.boostyard.engine.internal.boosting.Scheduler;
import dev.boostyard.engine.internal.boosting.Scheduler.Task;
import dev.boostyard.engine.internal.boosting.Worker;
import dev.boostyard.engine.internal.dataset.Fold;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Boosts the model that is kept and, in step with it, those of any folds. */
final class TrainingRun {
  private final TrainingSpec spec;
  private final Setup setup;
  private final Cores cores;
  private final @Nullable Ensemble continued;

  TrainingRun(TrainingSpec spec, Setup setup, Cores cores) {
    this.spec = spec;
    this.setup = setup;
    this.cores = cores;
    this.continued = spec.continuedModel().map(Model::ensemble).orElse(null);
  }

  TrainingResult train(PreparedData data) {
    var limits =
        new History.Limits(spec.rounds(), spec.earlyStoppingRounds(), spec.keepAllRounds());
    return train(data, limits, data.folds() != null, List.of());
  }

  /** The model is that of an ordinary run with the winner's parameters and rounds. */
  TrainingResult trainWinner(PreparedData data, List<Trial> trials) {
    Trial winner = Trial.ranked(trials).getFirst();
    Settings settings =
        data.settings().without(ROUNDS).without(EARLY_STOPPING_ROUNDS).with(winner.parameters());
    var limits = new History.Limits(winner.rounds(), OptionalInt.empty(), false);
    return train(data.with(settings), limits, spec.outOfFold(), trials);
  }

  private TrainingResult train(
      PreparedData data, History.Limits limits, boolean crossValidates, List<Trial> trials) {
    List<Fold> folds =
        crossValidates
            ? data.lastFolds(requireNonNull(data.folds()).count(), cores.together())
            : List.of();
    var boosters =
        new Boosters(
            data, data.settings(), spec.roles(), continued, crossValidates, cores.together());
    Ensemble start = boosters.start();
    var steering = new CallbackSteering(spec.callbacks(), data.settings().get(ETA), cores.all());
    var history = new History(limits, steering, start, data, folds.size());
    setup.resumed.forEach(checkpoint -> history.restore(checkpoint.saved()));

    int outputs = start.header().outputs();
    try (var scheduler = new Scheduler(cores, data.training(), outputs, folds.size() + 1)) {
      List<Task> tasks = new ArrayList<>();
      tasks.add(
          scheduler.add(new Resumed(context -> boosters.in(context).onAllRows(start), history, 0)));
      for (Fold fold : folds) {

        tasks.add(
            scheduler.add(
                new Resumed(context -> boosters.in(context).onFold(fold), history, fold.number())));
      }
      boost(scheduler, tasks, history, limits.rounds());
    }

    var model = new Model(history.conclude());
    history.earlyStop().ifPresent(setup.listener::onNote);
    history.crossValidation().ifPresent(setup.listener::onNote);
    OutOfFold outOfFold =
        spec.outOfFold() ? OutOfFoldScoring.score(model, boosters, folds, history) : null;
    return new TrainingResult(
        model, history.metrics(), new Parameters(data.settings()), outOfFold, trials);
  }

  private void boost(Scheduler scheduler, List<Task> tasks, History history, int total) {
    scheduler.advance(tasks, 0);
    tasks.forEach(Task::requireSound);
    setup.listener.onPhase(Phase.BOOSTING);
    Optional<CheckpointSchedule> checkpoints =
        Optional.ofNullable(setup.checkpoints).map(asked -> new CheckpointSchedule(asked, history));
    while (!history.isComplete()) {
      // A callback may choose a round's eta by the metrics of the one before.
      int stride = spec.callbacks().isEmpty() ? scheduler.stride() : 1;
      int rounds = Math.min(stride, total - history.rounds());
      float _ = history.nextEta(); // On this thread, and on every node.
      scheduler.advance(tasks, rounds);
      for (int i = 0; i < rounds && !history.isComplete(); i++) {
        List<Round> parts = new ArrayList<>();
        for (Task task : tasks) {
          parts.add(task.round(i));
        }
        List<MetricValue> metrics = history.addParts(parts);
        setup.listener.onRound(history.rounds(), total, metrics);
        checkpoints.ifPresent(CheckpointSchedule::afterRound);
      }
    }
  }

  /** A booster that first catches up with the checkpoints. */
  private static final class Resumed implements Scheduler.RoundSource {
    private final Function<ExecutionContext, Booster> opening;
    private final History history;
    private final int fold;
    private @Nullable Booster booster;

    Resumed(Function<ExecutionContext, Booster> opening, History history, int fold) {
      this.opening = opening;
      this.history = history;
      this.fold = fold;
    }

    @Override
    public void begin(ExecutionContext context, Worker worker) {
      booster = opening.apply(context);
      booster.replay(history.roundsOf(fold), history.etas(), worker);
    }

    @Override
    public Round next(Worker worker) {
      return requireNonNull(booster).boost(history.nextEta(), worker);
    }
  }
}
