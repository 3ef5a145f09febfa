package dev.boostyard.engine.internal.tree;

import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery;
import dev.boostyard.engine.internal.tree.HistogramPool.Siblings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Builds the histograms of new tree nodes, and sets each node's best split.
 *
 * @param leastGain {@code gamma}: a node whose best split gains less gets none
 */
record SplitFinder(
    HistogramExchange exchange,
    HistogramPool histograms,
    RowCounts counts,
    GrowingTree tree,
    ColumnSampler columns,
    float leastGain) {
  void searchRoot() {
    search(List.of(tree.root()), exchange::findSplits);
  }

  /** Works in as many batches as the pool needs. The parents' rows must have been partitioned. */
  void searchChildren(List<Node> parents) {
    List<Siblings> waiting = splittableChildren(parents);
    while (!waiting.isEmpty()) {
      List<Siblings> batch = histograms.fitting(waiting);
      if (exchange.isAlone()) {
        search(nodesOf(batch), histograms.buildWithSearch(batch));
      } else {
        long[] leftRows = counts.uncounted(batch);
        histograms.buildChildren(batch, leftRows);
        countAndSearch(batch, leftRows);
      }
      waiting = waiting.subList(batch.size(), waiting.size());
    }
  }

  /** Whether {@link #sumChildren} can and should be used for this tree. */
  boolean hidesWaits() {
    long widest = tree.mostSearchedInLevel();
    return !counts.countsFirst() && histograms.keeps(widest) && exchange.hidesWaitsFor(widest / 2);
  }

  /** As {@link #searchChildren}, but stops before the exchange, which then ends with the search. */
  HistogramExchange.Unsent sumChildren(List<Node> parents) {
    List<Siblings> batch = splittableChildren(parents);
    if (batch.isEmpty()) {
      return Runnable::run;
    }
    long[] leftRows = counts.uncounted(batch);
    HistogramExchange.Unsent sums = histograms.buildUnsent(batch, leftRows);
    return meanwhile -> {
      sums.exchange(meanwhile);
      countAndSearch(batch, leftRows);
    };
  }

  private void countAndSearch(List<Siblings> batch, long[] leftRows) {
    counts.counted(tree, batch, leftRows);
    search(nodesOf(batch), exchange::findSplits);
  }

  private static List<Node> nodesOf(List<Siblings> batch) {
    List<Node> nodes = new ArrayList<>();
    for (Siblings pair : batch) {
      nodes.add(pair.smaller());
      nodes.add(pair.larger());
    }
    return nodes;
  }

  /** Also releases the histograms of parents whose children need none. */
  private List<Siblings> splittableChildren(List<Node> parents) {
    List<Siblings> siblings = new ArrayList<>();
    for (Node parent : parents) {
      Node left = tree.left(parent);
      Node right = tree.right(parent);
      if (tree.maySplit(left) || tree.maySplit(right)) {
        siblings.add(counts.order(parent, left, right));
      } else {
        histograms.release(parent);
      }
    }
    return siblings;
  }

  private void search(
      List<Node> nodes, Function<List<SplitQuery>, List<Optional<Split>>> findSplits) {
    List<Node> searched = new ArrayList<>();
    List<SplitQuery> queries = new ArrayList<>();
    for (Node node : nodes) {
      if (tree.maySplit(node)) {
        searched.add(node);
        queries.add(new SplitQuery(node.histogramId, node.sums, node.bounds, columns.of(node)));
      }
    }
    List<Optional<Split>> splits = findSplits.apply(queries);
    for (int i = 0; i < searched.size(); i++) {
      Split split = splits.get(i).orElse(null);
      searched.get(i).split = split != null && split.gain() >= leastGain ? split : null;
    }
    // From here on, a histogram is good only for subtracting a child's from it.
    for (Node node : nodes) {
      if (node.split == null || !tree.mayHaveGrandchildren(node)) {
        histograms.release(node);
      }
    }
    histograms.makeRoom(nodes);
  }
}
