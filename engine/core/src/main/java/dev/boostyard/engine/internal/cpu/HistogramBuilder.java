package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.device.Device.NodeHistogram;
import dev.boostyard.engine.internal.device.Device.Subtraction;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds the histograms, and sums them in parallel.
 *
 * <p>A task sums one group of one node. Only a large node is also cut by blocks, so the number of
 * partial sums to merge grows with the threads, not with threads times nodes.
 */
final class HistogramBuilder {
  /** Below this many additions, a task is not worth cutting. */
  private static final long LEAST_WORK = 1 << 15;

  private static final int TASKS_PER_THREAD = 4;
  private static final int LONGS_PER_SUBTRACTION = 1 << 15;

  private record Task(
      NodeHistogram target, ColumnGroup group, int firstBlock, int endBlock, long work, int page)
      implements Comparable<Task> {
    @Override
    public int compareTo(Task other) {
      return page != other.page
          ? Integer.compare(page, other.page)
          : Long.compare(other.work, work);
    }
  }

  private final RowPartitioner partitioner;
  private final ThreadPool threads;
  private final int length;
  private final List<long[]> histograms = new ArrayList<>();
  private final long[] pairs;
  private final Scratch[] scratch;
  private List<? extends ColumnGroup> groups = List.of();

  /** What a row costs in all groups. */
  private long workOfRow;

  /** {@code scratch} has an entry for each thread. */
  HistogramBuilder(
      int slots, long[] pairs, RowPartitioner partitioner, Scratch[] scratch, ThreadPool threads) {
    this.partitioner = partitioner;
    this.threads = threads;
    this.length = HistogramLayout.length(slots);
    this.pairs = pairs;
    this.scratch = scratch;
  }

  long[] get(int histogramId) {
    return histograms.get(histogramId);
  }

  void use(List<? extends ColumnGroup> ofTree) {
    groups = ofTree;
    workOfRow = groups.stream().mapToLong(ColumnGroup::work).sum();
  }

  void allocate(List<NodeHistogram> nodes) {
    for (NodeHistogram node : nodes) {
      while (histograms.size() <= node.histogramId()) {
        histograms.add(new long[length]);
      }
    }
  }

  void build(List<NodeHistogram> nodes) {
    allocate(nodes);
    List<Task> tasks = plan(nodes);
    threads.forEach(tasks.size(), (i, worker) -> run(tasks.get(i), scratch[worker]));
  }

  /** Whether no node is so large that cutting it would gain more than staying in cache does. */
  boolean suitOneTaskEach(List<NodeHistogram> nodes) {
    if (!groups.isEmpty() && groups.getFirst().pages() > 1) {
      return false;
    }
    long largest = 0;
    for (NodeHistogram node : nodes) {
      largest = Math.max(largest, partitioner.summedRows(node.node()) * workOfRow);
    }
    return threads.count() == 1
        || (nodes.size() >= 2 * threads.count()
            && largest <= Math.max(shareOf(nodes), 4L * length * nodes.size() / threads.count()));
  }

  /** On the calling worker alone. The node's histogram must have been allocated. */
  void buildAndSubtract(NodeHistogram node, Subtraction pair, int worker) {
    long[] child = get(node.histogramId());
    for (ColumnGroup group : groups) {
      group.sumWhole(node.node(), partitioner.blocks(), pairs, scratch[worker], child);
    }
    subtract(get(pair.parentHistogram()), child, 0, length);
  }

  /** The most work that one task should have. */
  private long shareOf(List<NodeHistogram> nodes) {
    long rows = 0;
    for (NodeHistogram node : nodes) {
      rows += partitioner.summedRows(node.node());
    }
    return threads.count() == 1
        ? Long.MAX_VALUE
        : Math.max(LEAST_WORK, rows * workOfRow / TASKS_PER_THREAD / threads.count());
  }

  void subtract(List<Subtraction> subtractions) {
    int parts = Math.ceilDiv(length, LONGS_PER_SUBTRACTION);
    threads.forEach(
        subtractions.size() * parts,
        (task, _) -> {
          Subtraction pair = subtractions.get(task / parts);
          int from = task % parts * LONGS_PER_SUBTRACTION;
          int to = Math.min(length, from + LONGS_PER_SUBTRACTION);
          subtract(get(pair.parentHistogram()), get(pair.childHistogram()), from, to);
        });
  }

  private static void subtract(long[] parent, long[] child, int from, int to) {
    for (int i = from; i < to; i++) {
      parent[i] -= child[i];
    }
  }

  /** Page by page, and largest first, so that the threads finish together. */
  private List<Task> plan(List<NodeHistogram> nodes) {
    long share = shareOf(nodes);
    List<Task> tasks = new ArrayList<>();
    for (NodeHistogram node : nodes) {
      long size = partitioner.summedRows(node.node());
      for (ColumnGroup group : groups) {
        long work = size * group.work();
        int parts =
            Math.clamp(
                Math.min(work / share, mostParts(group, work)),
                1,
                Math.max(1, partitioner.blocks()));
        parts = Math.max(1, parts / group.pages()) * group.pages();
        if (parts > 1) {
          group.clear(get(node.histogramId()));
        }
        for (int part = 0; part < parts; part++) {
          tasks.add(
              new Task(
                  node,
                  group,
                  part * partitioner.blocks() / parts,
                  (part + 1) * partitioner.blocks() / parts,
                  work / parts,
                  part * group.pages() / parts));
        }
      }
    }
    tasks.sort(null);
    return tasks;
  }

  /** A part must outweigh the merging of its sums, and by far once every thread has one. */
  private long mostParts(ColumnGroup group, long work) {
    long merges = work / Math.max(1, group.slots());
    return Math.min(merges / 4, threads.count() * Math.max(1, merges / 64 / threads.count()));
  }

  private void run(Task task, Scratch buffers) {
    long[] histogram = get(task.target.histogramId());
    if (task.endBlock - task.firstBlock == partitioner.blocks()) {
      task.group.sumWhole(task.target.node(), partitioner.blocks(), pairs, buffers, histogram);
      return;
    }
    task.group.sum(task.target.node(), task.firstBlock, task.endBlock, pairs, buffers);
    synchronized (histogram) {
      task.group.copyOut(
          task.target.node(),
          buffers,
          (sums, from, to, count) -> add(sums, from, histogram, to, count));
    }
  }

  private static void add(long[] sums, int from, long[] histogram, int to, int count) {
    for (int i = 0; i < count; i++) {
      histogram[to + i] += sums[from + i];
    }
  }
}
