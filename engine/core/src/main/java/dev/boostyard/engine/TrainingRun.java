package dev.boostyard.engine;

import static dev.boostyard.engine.Collective.Reduction.MAX;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.TrainingListener.Phase;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.boosting.BinnedData;
import dev.boostyard.engine.internal.boosting.Booster;
import dev.boostyard.engine.internal.boosting.History;
import dev.boostyard.engine.internal.boosting.StartingPoint;
import dev.boostyard.engine.internal.cpu.CpuDevice;
import dev.boostyard.engine.internal.dataset.ColumnPlan;
import dev.boostyard.engine.internal.dataset.Preparation;
import dev.boostyard.engine.internal.dataset.TrainingData;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.GpuProvider;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.metric.Metric;
import dev.boostyard.engine.internal.metric.ScoreHistogram;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.engine.internal.params.ObjectiveSettings;
import dev.boostyard.engine.internal.params.ParameterTable;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;

/** One call of {@link Trainer#train}, on one node: read, prepare, bin, boost. */
final class TrainingRun {
  private record Prepared(BinnedData data, History history) {}

  /** From this many cells on, a collection costs less than the fresh memory that it saves. */
  private static final long CELLS_WORTH_COLLECTING = 1 << 26;

  private final TrainingSpec spec;
  private final Setup setup;
  private final TrainingListener listener;
  private final Device.Factory devices;
  private final ExecutionContext context;

  private TrainingRun(TrainingSpec spec, Setup setup, ThreadPool threads) {
    this.spec = spec;
    this.setup = setup;
    this.listener = setup.listener;
    this.devices = setup.devices != null ? setup.devices : chosenDevice(spec, listener);
    this.context = new ExecutionContext(setup.gang, threads);
  }

  static TrainingResult run(
      TrainingSpec spec,
      Setup setup,
      Supplier<Table> training,
      Function<String, Table> evaluationSet) {
    int limit =
        spec.settings().find(ParameterTable.NTHREAD).filter(n -> n > 0).orElse(setup.threads);
    try (var threads = new ThreadPool(Math.min(setup.threads, limit))) {
      var run = new TrainingRun(spec, setup, threads);
      Prepared prepared = run.prepare(training, evaluationSet);
      if (prepared.data.workload().rows().cells() >= CELLS_WORTH_COLLECTING) {
        System.gc(); // Or the heap would grow for the device's arrays, beside the raw values.
      }
      try (var booster = new Booster(prepared.data, run.devices, run.context)) {
        return run.boost(booster, prepared.history);
      }
    }
  }

  private static Device.Factory chosenDevice(TrainingSpec spec, TrainingListener listener) {
    OptionalInt gpu = spec.gpu();
    return gpu.isEmpty() ? CpuDevice::new : GpuProvider.load().gpu(gpu.getAsInt(), listener::onGpu);
  }

  /** The raw training values are reachable only from this method's frame. */
  private Prepared prepare(Supplier<Table> training, Function<String, Table> evaluationSet) {
    listener.onPhase(Phase.READING);
    Table table = training.get();
    Map<String, Table> evaluation = new LinkedHashMap<>();
    spec.evaluationSets().forEach(name -> evaluation.put(name, evaluationSet.apply(name)));

    listener.onPhase(Phase.BINNING);
    if (spec.gpu().isEmpty()) {
      Kernels.prepare(); // The checks that follow leave a processor free.
    }
    if (Kernels.fellBack()) {
      listener.onNote("Training without SIMD; start Java with --add-modules=jdk.incubator.vector");
    }
    int sparseWidth = (int) context.gang().allreduce(table.schema().sparseWidth(), MAX);
    ColumnPlan plan = spec.plan(new Schema(table.schema().fields(), sparseWidth));
    requireSameJobEverywhere(plan.schema().withSignature(table.schema().signature()));
    spec.describeInheritance().ifPresent(listener::onNote);
    Optional<Ensemble> continued = spec.continuedModel().map(Model::ensemble);
    TrainingData data =
        new Preparation(
                spec, continued.map(Ensemble::header).orElse(null), context, listener::onNote)
            .prepare(plan, spec.settingsFor(plan.schema()), table, evaluation);
    data.settings()
        .unused()
        .forEach(
            name ->
                listener.onNote(
                    "%s has no effect on %s".formatted(name, data.settings().objective().id())));

    noteBinnedMetrics(data.settings());
    Objective objective = Objective.of(data.settings(), data.training().targets(), context);
    Ensemble start =
        continued
            .map(model -> StartingPoint.continuing(model, data, spec.roles()))
            .orElseGet(() -> StartingPoint.fresh(data, spec.roles(), objective));
    var history = new History(spec, start, data.training().targets().totalRows());
    setup.resumed.forEach(checkpoint -> history.restore(checkpoint.saved()));
    return new Prepared(BinnedData.of(data, objective, history.ensemble(), context), history);
  }

  private void noteBinnedMetrics(Settings settings) {
    for (MetricName metric : ObjectiveSettings.metrics(settings)) {
      if (!context.gang().mayMoveRows()
          && Metric.ranksAllRows(metric, spec.roles().qid().isPresent())) {
        listener.onNote(
            "%s is approximate: scores stay at their sites, so it comes from a histogram of %s bins"
                .formatted(metric.text(), ScoreHistogram.BINS));
      }
    }
  }

  /** Nodes started by hand with different flags would otherwise fail obscurely, or not at all. */
  private void requireSameJobEverywhere(Schema columns) {
    int resumedRounds = setup.resumed.isEmpty() ? 0 : setup.resumed.getLast().lastRound();
    String job =
        List.of(Trainer.ARITHMETIC_VERSION, spec.describe(), columns, resumedRounds).toString();
    long[] fingerprints = context.gang().allgather(new long[] {Randomness.of(0).split(job).key()});
    for (int rank = 1; rank < fingerprints.length; rank++) {
      if (fingerprints[rank] != fingerprints[0]) {
        throw PARAMETER.error(
            "rank %s differs from rank 0 in its parameters, columns, checkpoints or version; start all nodes alike"
                .formatted(rank));
      }
    }
  }

  private TrainingResult boost(Booster booster, History history) {
    listener.onPhase(Phase.BOOSTING);
    if (history.rounds() > 0) {
      history.checkRestored(booster.metrics());
    }
    Optional<CheckpointSchedule> checkpoints =
        Optional.ofNullable(setup.checkpoints).map(asked -> new CheckpointSchedule(asked, history));
    while (!history.isComplete()) {
      Round round = booster.boost();
      history.add(round);
      listener.onRound(history.rounds(), spec.rounds(), round.metrics());
      checkpoints.ifPresent(CheckpointSchedule::afterRound);
    }
    var model = new Model(history.conclude());
    history.earlyStop().ifPresent(listener::onNote);
    return new TrainingResult(model, history.metrics(), new Parameters(booster.settings()));
  }
}
