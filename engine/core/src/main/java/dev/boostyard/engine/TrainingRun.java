package dev.boostyard.engine;

import static dev.boostyard.engine.Collective.Reduction.MAX;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.TrainingListener.Phase;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.boosting.Booster;
import dev.boostyard.engine.internal.boosting.EarlyStopping;
import dev.boostyard.engine.internal.boosting.StartingPoint;
import dev.boostyard.engine.internal.cpu.CpuDevice;
import dev.boostyard.engine.internal.dataset.ColumnPlan;
import dev.boostyard.engine.internal.dataset.Preparation;
import dev.boostyard.engine.internal.dataset.TrainingData;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.GpuProvider;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.params.ParameterTable;
import dev.boostyard.engine.internal.support.Team;
import dev.boostyard.engine.internal.support.Workers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of {@link Trainer#train}, on one node: read, prepare, bin, boost. */
final class TrainingRun {
  /** Without {@code devices}, the spec chooses between the CPU and a GPU. */
  record Setup(
      TrainingSpec spec,
      Collective gang,
      int threads,
      TrainingListener listener,
      Device.@Nullable Factory devices) {}

  private final TrainingSpec spec;
  private final TrainingListener listener;
  private final Device.Factory devices;
  private final Team team;

  private TrainingRun(Setup setup, Workers threads) {
    this.spec = setup.spec;
    this.listener = setup.listener;
    this.devices = setup.devices != null ? setup.devices : chosenDevice(spec, listener);
    this.team = new Team(setup.gang, threads);
  }

  static TrainingResult run(
      Setup setup, Supplier<Table> training, Function<String, Table> evaluationSet) {
    int limit =
        setup.spec.settings().find(ParameterTable.NTHREAD).filter(n -> n > 0).orElse(setup.threads);
    try (var threads = new Workers(Math.min(setup.threads, limit))) {
      var run = new TrainingRun(setup, threads);
      try (Booster booster = run.prepare(training, evaluationSet)) {
        return run.boost(booster);
      }
    }
  }

  private static Device.Factory chosenDevice(TrainingSpec spec, TrainingListener listener) {
    OptionalInt gpu = spec.gpu();
    return gpu.isEmpty()
        ? CpuDevice::new
        : GpuProvider.load().gpu(gpu.getAsInt(), listener::onNote);
  }

  /** The raw training values are reachable only from this method's frame. */
  private Booster prepare(Supplier<Table> training, Function<String, Table> evaluationSet) {
    listener.onPhase(Phase.READING);
    Table table = training.get();
    Map<String, Table> evaluation = new LinkedHashMap<>();
    spec.evaluationSets().forEach(name -> evaluation.put(name, evaluationSet.apply(name)));

    listener.onPhase(Phase.BINNING);
    if (Kernels.fellBack()) {
      listener.onNote("Training without SIMD; start Java with --add-modules=jdk.incubator.vector");
    }
    int sparseWidth = (int) team.nodes().allreduce(table.schema().sparseWidth(), MAX);
    ColumnPlan plan = spec.plan(new Schema(table.schema().fields(), sparseWidth));
    requireSameJobEverywhere(plan.schema());
    Optional<Ensemble> continued = spec.continuedModel().map(Model::ensemble);
    TrainingData data =
        new Preparation(spec, continued.map(Ensemble::header).orElse(null), team, listener::onNote)
            .prepare(plan, spec.settingsFor(plan.schema()), table, evaluation);
    data.settings()
        .unused()
        .forEach(
            name ->
                listener.onNote(
                    "%s has no effect on %s".formatted(name, data.settings().objective().id())));

    Objective objective = Objective.of(data.settings(), data.training().targets(), team);
    Ensemble start =
        continued
            .map(model -> StartingPoint.continuing(model, data, spec.roles()))
            .orElseGet(() -> StartingPoint.fresh(data, spec.roles(), objective));
    return new Booster(data, objective, start, devices, team);
  }

  /** Nodes started by hand with different flags would otherwise fail obscurely, or not at all. */
  private void requireSameJobEverywhere(Schema columns) {
    long[] fingerprints =
        team.nodes()
            .allgather(new long[] {Randomness.of(0).split(spec.describe() + columns).key()});
    for (int rank = 1; rank < fingerprints.length; rank++) {
      if (fingerprints[rank] != fingerprints[0]) {
        throw PARAMETER.error(
            "rank %s has other parameters or columns than rank 0; start all nodes alike"
                .formatted(rank));
      }
    }
  }

  private TrainingResult boost(Booster booster) {
    listener.onPhase(Phase.BOOSTING);
    int earlierRounds = booster.ensemble().rounds().size();
    Optional<EarlyStopping> stopping =
        spec.earlyStoppingRounds().stream().mapToObj(EarlyStopping::new).findFirst();
    Map<String, Map<String, List<Double>>> history = new LinkedHashMap<>();
    for (int round = 0; round < spec.rounds(); round++) {
      List<MetricValue> values = booster.boost();
      for (MetricValue value : values) {
        history
            .computeIfAbsent(value.set(), _ -> new LinkedHashMap<>())
            .computeIfAbsent(value.metric(), _ -> new ArrayList<>())
            .add(value.value());
      }
      listener.onRound(round + 1, spec.rounds(), List.copyOf(values));
      if (stopping.isPresent()
          && stopping.get().stopsAfter(earlierRounds + round, values.getLast())) {
        listener.onNote(
            "Stopped early: %s of %s was best in round %s"
                .formatted(
                    values.getLast().metric(),
                    values.getLast().set(),
                    stopping.get().bestIteration() - earlierRounds + 1));
        break;
      }
    }
    Ensemble grown = booster.ensemble();
    Ensemble model = stopping.map(best -> best.conclude(grown, spec.keepAllRounds())).orElse(grown);
    return new TrainingResult(new Model(model), history, new Parameters(booster.settings()));
  }
}
