package dev.boostyard.engine;

import static dev.boostyard.engine.Collective.Reduction.MAX;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.TrainingListener.Phase;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.binning.Binning;
import dev.boostyard.engine.internal.boosting.PreparedData;
import dev.boostyard.engine.internal.dataset.ColumnPlan;
import dev.boostyard.engine.internal.dataset.Preparation;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.dataset.TableExchange;
import dev.boostyard.engine.internal.dataset.TrainingData;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.math.Randomness;
import dev.boostyard.engine.internal.metric.Metric;
import dev.boostyard.engine.internal.metric.ScoreHistogram;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.params.MetricName;
import dev.boostyard.engine.internal.params.ObjectiveSettings;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads this node's tables, checks them with the rest of the gang, and bins the training rows. */
final class DataLoader {
  /** From this many cells on, a collection costs less than the fresh memory that it saves. */
  private static final long CELLS_WORTH_COLLECTING = 1 << 26;

  /** Folds need memory that the raw values can give them. */
  private static final long CELLS_WORTH_COLLECTING_FOR_FOLDS = 1 << 23;

  // Up to this size, models train faster side by side than one after another on split rows.
  private static final long MOST_SMALL_CELLS = 1 << 23;
  private static final long MOST_SMALL_ROWS = 1 << 18;

  private final TrainingSpec spec;
  private final Setup setup;
  private final TrainingListener listener;
  private final Storage storage;

  /** Those who share the rows: the gang, or this node alone once it has all of them. */
  private ExecutionContext context;

  private boolean isSmall;
  private long inputRows;

  DataLoader(TrainingSpec spec, Setup setup, Storage storage, ExecutionContext context) {
    this.storage = storage;
    this.spec = spec;
    this.setup = setup;
    this.listener = setup.listener;
    this.context = context;
  }

  PreparedData load(Supplier<Table> training, Function<String, Table> evaluationSet) {
    PreparedData data = bin(read(training, evaluationSet));
    long enough = spec.trainsMany() ? CELLS_WORTH_COLLECTING_FOR_FOLDS : CELLS_WORTH_COLLECTING;
    if (data.training().bins().cells() >= enough) {
      System.gc(); // Or the heap would grow for the device's arrays, beside the raw values.
    }
    return data;
  }

  private TrainingData read(Supplier<Table> training, Function<String, Table> evaluationSet) {
    listener.onPhase(Phase.READING);
    Table table = storage.load(training);
    Map<String, Table> evaluation = new LinkedHashMap<>();
    spec.evaluationSets()
        .forEach(name -> evaluation.put(name, storage.load(() -> evaluationSet.apply(name))));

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
    if (spec.trainsMany()) {
      inputRows = endOf(table);
      isSmall = setup.sideBySide && isSmall(table, evaluation.values());
    }
    if (isSmall && context.gang().size() > 1) {
      Collective gang = context.gang();
      table = TableExchange.gather(table, gang);
      evaluation.replaceAll((_, share) -> TableExchange.gather(share, gang));
      context = new ExecutionContext(Collective.alone(), context.threads());
      listener.onNote("The data is small, so every node takes all rows and trains other models");
    }
    spec.describeInheritance().ifPresent(listener::onNote);
    MethodChecks.notes(spec).forEach(listener::onNote);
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
    TuningChecks.checkObjective(spec, data.settings());
    return data;
  }

  private long endOf(Table table) {
    long end =
        table.chunks().stream().mapToLong(chunk -> chunk.firstRow() + chunk.rows()).max().orElse(0);
    return context.gang().allreduce(end, MAX);
  }

  private boolean isSmall(Table training, Collection<Table> evaluation) {
    long cells = cellsOf(training) + evaluation.stream().mapToLong(DataLoader::cellsOf).sum();
    return context.gang().mayMoveRows()
        && context.sum(cells) <= MOST_SMALL_CELLS
        && context.sum(training.rows()) <= MOST_SMALL_ROWS;
  }

  private static long cellsOf(Table table) {
    return table.rows() * table.schema().fields().size()
        + table.chunks().stream()
            .flatMap(chunk -> Stream.ofNullable(chunk.sparse()))
            .mapToLong(rows -> rows.values().length)
            .sum();
  }

  /** The raw training values are unreachable once this returns, unless the spec needs them. */
  private PreparedData bin(TrainingData data) {
    storage.retain(data);
    Rows rows = data.training();
    float[][] baseMargins =
        spec.continuedModel()
            .filter(_ -> !data.settings().updatesTrees())
            .map(model -> rows.marginsOf(model.ensemble(), context))
            .orElse(rows.baseMargins());
    BinnedDataset binned =
        Binning.bin(
            data,
            baseMargins,
            (layout, bytes) -> storage.placeBins(bytes, JobMemory.besideBins(spec, data, layout)),
            context);

    Rows rawTraining = spec.needsRawRows() ? rows : null;
    SequencedMap<String, Rows> evaluation = new LinkedHashMap<>(data.evaluation());
    if (storage.keepOnly(
        Stream.concat(Stream.ofNullable(rawTraining), evaluation.values().stream()).toList())) {
      rawTraining = rawTraining == null ? null : rawTraining.loaded();
      evaluation.replaceAll((_, set) -> set.loaded());
      storage.clear();
    }
    return new PreparedData(
        data.settings(),
        spec.customFunctions(),
        binned,
        rawTraining,
        evaluation,
        data.folds(),
        inputRows,
        isSmall);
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
    if (context.gang().size() == 1) {
      return;
    }
    int resumedRounds = setup.resumed.isEmpty() ? 0 : setup.resumed.getLast().lastRound();
    String job =
        List.of(
                Trainer.ARITHMETIC_VERSION,
                spec.describe(),
                columns,
                resumedRounds,
                setup.trials.size())
            .toString();
    long[] fingerprints = context.gang().allgather(new long[] {Randomness.of(0).split(job).key()});
    for (int rank = 1; rank < fingerprints.length; rank++) {
      if (fingerprints[rank] != fingerprints[0]) {
        throw PARAMETER.error(
            "rank %s differs from rank 0 in its parameters, columns, checkpoints or version; start all nodes alike"
                .formatted(rank));
      }
    }
  }
}
