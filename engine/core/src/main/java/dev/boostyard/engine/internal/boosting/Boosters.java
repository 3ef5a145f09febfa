package dev.boostyard.engine.internal.boosting;

import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Folds;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.cpu.CpuDevice;
import dev.boostyard.engine.internal.dataset.Fold;
import dev.boostyard.engine.internal.dataset.Rows;
import dev.boostyard.engine.internal.dataset.Targets;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.objective.FoldObjective;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.params.Constraints;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.tree.HistogramPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes boosters on prepared data. Nodes that share the rows must make the same ones in order.
 *
 * @param scoredBy the settings that metrics go by, so that trials are measured alike
 * @param continued the model that every booster adds to
 * @param sharesDevice whether several boosters will take turns on a device
 */
public record Boosters(
    PreparedData data,
    Settings scoredBy,
    ColumnRoles roles,
    @Nullable Ensemble continued,
    boolean sharesDevice,
    ExecutionContext context) {

  /** The same, for other threads. */
  public Boosters in(ExecutionContext other) {
    return new Boosters(data, scoredBy, roles, continued, sharesDevice, other);
  }

  /** The same, with some parameters changed. */
  public Boosters with(Map<String, ?> parameters) {
    PreparedData changed = data.with(data.settings().with(parameters));
    return new Boosters(changed, scoredBy, roles, continued, sharesDevice, context);
  }

  /** The model of all rows, before its first round. */
  public Ensemble start() {
    return startOf(Objective.of(data.settings(), data.training().targets(), context));
  }

  /** Learns from all rows, and scores them and every evaluation set. */
  public Booster onAllRows(Ensemble start) {
    Targets targets = data.training().targets();
    Objective objective = Objective.of(data.settings(), targets, context);
    List<ScoredSet> sets = new ArrayList<>();
    sets.add(ScoredSet.ofTraining(evaluator(TrainingSpec.TRAINING_SET, targets, start)));
    data.evaluation().keySet().forEach(name -> sets.add(evaluationSet(name, start)));
    return booster(objective, targets, start, sets);
  }

  /** Learns from all rows, and scores only the last evaluation set. */
  public Booster againstLastSet() {
    Targets targets = data.training().targets();
    Objective objective = Objective.of(data.settings(), targets, context);
    Ensemble start = startOf(objective);
    ScoredSet last = evaluationSet(data.evaluation().lastEntry().getKey(), start);
    return booster(objective, targets, start, List.of(last));
  }

  /** Learns from a fold's training rows, and scores those that it holds out. */
  public Booster onFold(Fold fold) {
    Targets targets = fold.training().targets();
    Objective own = Objective.of(data.settings(), targets, context);
    Ensemble start = startOf(own);
    Evaluator evaluator = evaluator(Folds.setOf(fold.number()), fold.heldOut().targets(), start);
    var heldOut = ScoredSet.ofHeldOut(fold.heldOut(), start.header().outputs(), evaluator, context);
    return booster(
        new FoldObjective(fold.training(), own, context), targets, start, List.of(heldOut));
  }

  /** The margins that a fold's trees give the rows that it holds out, as {@code [output][row]}. */
  public float[][] heldOutMargins(Fold fold, List<Member> trees) {
    Objective objective = Objective.of(data.settings(), fold.training().targets(), context);
    BinnedDataset heldOut =
        data.training().select(fold.heldOut().rows(), fold.heldOut().targets(), context.threads());
    try (Device device = new CpuDevice(heldOut, runOn(heldOut, objective, startOf(objective)))) {
      Booster.addTrees(trees, heldOut.layout(), device);
      return device.margins();
    }
  }

  private Ensemble startOf(Objective objective) {
    return continued == null
        ? StartingPoint.fresh(data, roles, objective)
        : StartingPoint.continuing(continued, data, roles);
  }

  private ScoredSet evaluationSet(String name, Ensemble start) {
    Rows rows = requireNonNull(data.evaluation().get(name));
    return ScoredSet.ofRawRows(rows, start, evaluator(name, rows.targets(), start), context);
  }

  private Evaluator evaluator(String set, Targets targets, Ensemble start) {
    return new Evaluator(set, targets, scoredBy, start.header().link(), context);
  }

  private Booster booster(
      Objective objective, Targets learnt, Ensemble start, List<ScoredSet> sets) {
    RunState run = runOn(data.training(), objective, start);
    return new Booster(
        data.training(), learnt.totalRows(), start, constraints(), run, sets, context.gang());
  }

  private RunState runOn(BinnedDataset rows, Objective objective, Ensemble start) {
    return new RunState(
        data.settings(),
        rows.startingMargins(start.header().baseMargins()),
        objective,
        SplitRules.of(data.settings(), constraints().monotone()),
        HistogramPool.sizeFor(rows.layout()),
        context.threads(),
        sharesDevice);
  }

  private Constraints constraints() {
    return Constraints.resolve(data.settings(), data.training().features());
  }
}
