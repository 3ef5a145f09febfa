package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.device.Device.Shelved;
import dev.boostyard.engine.internal.device.Device.Subtraction;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Holds the histograms, and sums them in parallel.
 *
 * <p>A task sums one panel of one node. Only a large node is also cut by lanes, so the number of
 * partial sums to merge grows with the threads, not with threads times nodes.
 */
final class HistogramShelves {
  /** Below this many additions, a task is not worth cutting. */
  private static final long LEAST_WORK = 1 << 15;

  private static final int TASKS_PER_THREAD = 4;
  private static final int LONGS_PER_SUBTRACTION = 1 << 15;

  private record Task(Shelved target, Panel panel, int firstLane, int endLane, long work) {}

  private final List<Panel> panels;
  private final RowLists lists;
  private final ThreadPool threads;
  private final int length;
  private final List<long[]> shelves = new ArrayList<>();
  private final Scratch[] scratch;

  HistogramShelves(List<Panel> panels, int slots, RowLists lists, ThreadPool threads) {
    this.panels = panels;
    this.lists = lists;
    this.threads = threads;
    this.length = 2 * slots;
    this.scratch = new Scratch[threads.count()];
    Arrays.setAll(scratch, _ -> new Scratch());
  }

  long[] get(int shelf) {
    return shelves.get(shelf);
  }

  void build(List<Shelved> nodes, long[] pairs) {
    List<Task> tasks = plan(nodes);
    threads.forEach(tasks.size(), (i, worker) -> run(tasks.get(i), pairs, scratch[worker]));
  }

  void subtract(List<Subtraction> subtractions) {
    int parts = Math.ceilDiv(length, LONGS_PER_SUBTRACTION);
    threads.forEach(
        subtractions.size() * parts,
        (task, _) -> {
          long[] parent = get(subtractions.get(task / parts).parentShelf());
          long[] built = get(subtractions.get(task / parts).builtShelf());
          int from = task % parts * LONGS_PER_SUBTRACTION;
          for (int i = from, end = Math.min(length, from + LONGS_PER_SUBTRACTION); i < end; i++) {
            parent[i] -= built[i];
          }
        });
  }

  /** Largest first, so that the threads finish together. */
  private List<Task> plan(List<Shelved> nodes) {
    long rows = nodes.stream().mapToLong(node -> lists.size(node.node())).sum();
    long total = rows * panels.stream().mapToLong(Panel::work).sum();
    long share =
        threads.count() == 1
            ? Long.MAX_VALUE
            : Math.max(LEAST_WORK, total / TASKS_PER_THREAD / threads.count());
    List<Task> tasks = new ArrayList<>();
    for (Shelved node : nodes) {
      while (shelves.size() <= node.shelf()) {
        shelves.add(new long[length]);
      }
      long size = lists.size(node.node());
      for (Panel panel : panels) {
        long work = size * panel.work();
        int parts =
            Math.clamp(
                Math.min(work / share, mostParts(panel, work)), 1, Math.max(1, lists.lanes()));
        if (parts > 1) {
          Arrays.fill(get(node.shelf()), 2 * panel.firstSlot(), 2 * panel.endSlot(), 0);
        }
        for (int part = 0; part < parts; part++) {
          tasks.add(
              new Task(
                  node,
                  panel,
                  part * lists.lanes() / parts,
                  (part + 1) * lists.lanes() / parts,
                  work / parts));
        }
      }
    }
    tasks.sort(Comparator.comparingLong(Task::work).reversed());
    return tasks;
  }

  /** A part must outweigh the merging of its sums, and by far once every thread has one. */
  private long mostParts(Panel panel, long work) {
    long merges = work / Math.max(1, panel.endSlot() - panel.firstSlot());
    return Math.min(merges / 4, threads.count() * Math.max(1, merges / 64 / threads.count()));
  }

  private void run(Task task, long[] pairs, Scratch buffers) {
    long[] histogram = get(task.target.shelf());
    if (task.endLane - task.firstLane == lists.lanes()) {
      task.panel.sumWhole(task.target.node(), lists.lanes(), pairs, buffers, histogram);
      return;
    }
    task.panel.sum(task.target.node(), task.firstLane, task.endLane, pairs, buffers);
    synchronized (histogram) {
      task.panel.deliver(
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
