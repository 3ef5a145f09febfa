package dev.boostyard.engine.internal.search;

import static dev.boostyard.engine.internal.params.ParameterTable.COLSAMPLE_BYTREE;
import static dev.boostyard.engine.internal.params.ParameterTable.SUBSAMPLE;
import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.boosting.Booster;
import dev.boostyard.engine.internal.boosting.Boosters;
import dev.boostyard.engine.internal.boosting.Scheduler;
import dev.boostyard.engine.internal.boosting.Worker;
import dev.boostyard.engine.internal.dataset.Fold;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.model.Tree;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Boosts one fold of a trial. A round's trees are dropped for two numbers: its score and its work.
 */
public final class TrialFold implements Scheduler.RoundSource {
  // What these cost, as multiples of adding one cell to a histogram.
  private static final double PER_ROW = 30;
  private static final double PER_ROW_AND_LEVEL = 4;
  private static final double PER_SCANNED_BIN = 4;
  private static final double PER_SPLIT = 8000;

  private final Boosters boosters;
  private final @Nullable Fold fold;
  private final double rows;
  private final double cellsSummed;
  private final double binsScanned;
  private @Nullable Booster booster;

  /** Without a fold, it is scored on the last evaluation set. */
  public TrialFold(Boosters boosters, @Nullable Fold fold) {
    this.boosters = boosters;
    this.fold = fold;
    Settings settings = boosters.data().settings();
    BinLayout layout = boosters.data().training().layout();
    double columnShare = settings.get(COLSAMPLE_BYTREE);
    rows = (double) boosters.data().training().targets().totalRows();
    cellsSummed = rows * settings.get(SUBSAMPLE) * layout.columns() * columnShare;
    binsScanned = Arrays.stream(layout.bins()).sum() * columnShare;
  }

  static double scoreOf(Round round) {
    return round.metrics().getFirst().value();
  }

  static long workOf(Round round) {
    return (long) round.metrics().getLast().value();
  }

  @Override
  public void begin(ExecutionContext context, Worker worker) {
    booster =
        fold == null ? boosters.in(context).againstLastSet() : boosters.in(context).onFold(fold);
  }

  @Override
  public Round next(Worker worker) {
    Round round = requireNonNull(booster).boost(worker);
    long work = round.trees().stream().mapToLong(member -> estimateWork(member.tree())).sum();
    return new Round(
        List.of(), List.of(round.metrics().getLast(), new MetricValue("", "work", (double) work)));
  }

  /** The root sums all of its rows, and each level below about a third of them. */
  private long estimateWork(Tree tree) {
    int levels = tree.depth();
    int splits = tree.size() / 2;
    return (long)
        (rows * (PER_ROW + PER_ROW_AND_LEVEL * levels)
            + cellsSummed * (1 + levels / 3.0)
            + splits * (PER_SPLIT + PER_SCANNED_BIN * binsScanned));
  }
}
