package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.device.Device.NodeHistogram;
import dev.boostyard.engine.internal.device.Device.Subtraction;
import dev.boostyard.engine.internal.device.GradientScale;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.device.Screening;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery;
import dev.boostyard.engine.internal.device.SplitScanner;
import dev.boostyard.engine.internal.device.VectorSplitScanner;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Searches one tree's histograms for splits, on all threads. */
record SplitSearch(
    BinLayout layout, RunState run, List<GradientScale> scales, TreeHistograms histograms) {
  /** About how many slots one task scans for a split. */
  private static final int SLOTS_PER_SCAN = 1 << 13;

  List<Optional<Split>> findSplits(List<SplitQuery> queries) {
    long wanted = (long) layout.slots() * run.leafSize() / SLOTS_PER_SCAN;
    int parts = Math.clamp(wanted, 1, 4 * run.threads().count());
    List<Optional<Split>> found = noSplits(queries.size() * parts);
    run.threads()
        .forEach(
            found.size(),
            (task, _) -> found.set(task, scan(queries.get(task / parts), task % parts, parts)));
    List<Optional<Split>> best = noSplits(queries.size());
    for (int task = 0; task < found.size(); task++) {
      if (gainOf(found.get(task)) > gainOf(best.get(task / parts))) {
        best.set(task / parts, found.get(task));
      }
    }
    return best;
  }

  /**
   * One task sums a node, subtracts it from its parent and searches both siblings, while their
   * histograms are in its core's cache. The first two lists are in step.
   */
  List<Optional<Split>> buildAndFindSplits(
      List<NodeHistogram> nodes, List<Subtraction> subtractions, List<SplitQuery> queries) {
    Map<Integer, Integer> queryOfHistogram = new HashMap<>();
    for (int query = 0; query < queries.size(); query++) {
      queryOfHistogram.put(queries.get(query).histogramId(), query);
    }
    List<Optional<Split>> best = noSplits(queries.size());
    histograms.buildEach(
        nodes,
        subtractions,
        histogramId -> {
          Integer query = queryOfHistogram.get(histogramId);
          if (query != null) {
            best.set(query, scan(queries.get(query), 0, 1));
          }
        });
    return best;
  }

  private static List<Optional<Split>> noSplits(int count) {
    List<Optional<Split>> none = new ArrayList<>(count);
    while (none.size() < count) {
      none.add(Optional.empty());
    }
    return none;
  }

  private static float gainOf(Optional<Split> split) {
    return split.isPresent() ? split.get().gain() : 0;
  }

  private Optional<Split> scan(SplitQuery query, int part, int parts) {
    long columns = query.columns().length;
    int from = (int) (columns * part / parts);
    int to = (int) (columns * (part + 1) / parts);
    int id = query.histogramId();
    return scales.size() == 1
        ? new SplitScanner(
                layout,
                run.rules(),
                scales.getFirst(),
                query,
                histograms.ofOnlyOutput(id),
                Screening.BEST)
            .scan(from, to)
        : new VectorSplitScanner(layout, run.rules(), scales, query, histograms.get(id))
            .scan(from, to);
  }
}
