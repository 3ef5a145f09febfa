package dev.boostyard.engine.cuda;

import dev.boostyard.engine.cuda.Kernel.Grid;
import dev.boostyard.engine.cuda.Memory.Buffer;
import dev.boostyard.engine.internal.device.Device.NodeSplit;
import dev.boostyard.engine.internal.device.SplitCondition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Which tree node each row is in: see {@code rows.cuh}. */
final class DevicePartitioner {
  /** The most consecutive nodes that one launch covers: a whole level, down to depth 12. */
  static final int WINDOW = 4096;

  private static final int SPLIT_WORDS = 8;
  private static final int LISTING_THREADS = 512;
  private static final int LISTED_PER_BLOCK = 8 * LISTING_THREADS;

  /** Nodes {@code first} to {@code first + nodes - 1}. */
  private record Window(int first, int nodes) {
    /** Few windows that hold all these nodes. */
    static List<Window> covering(IntStream nodes) {
      int[] sorted = nodes.sorted().toArray();
      List<Window> windows = new ArrayList<>();
      for (int from = 0, to = 0; from < sorted.length; from = to) {
        while (to < sorted.length && sorted[to] - sorted[from] < WINDOW) {
          to++;
        }
        windows.add(new Window(sorted[from], sorted[to - 1] - sorted[from] + 1));
      }
      return windows;
    }

    boolean holds(int node) {
      return node >= first && node - first < nodes;
    }
  }

  final Buffer nodeOf;

  /** What {@link #list} fills. */
  final Buffer list;

  private final Gpu gpu;
  private final Columns columns;
  private final DeviceBins bins;
  private final int rows;
  private final Kernel resetRows;
  private final Kernel partitionRows;
  private final Kernel listRows;
  private final Kernel addToMargins;

  /** By node. */
  private int[] sizes = new int[1];

  DevicePartitioner(Gpu gpu, Columns columns, DeviceBins bins, int rows) {
    this.gpu = gpu;
    this.columns = columns;
    this.bins = bins;
    this.rows = rows;
    sizes[0] = rows;
    nodeOf = gpu.memory.reserve((long) Integer.BYTES * rows);
    list = gpu.memory.reserve((long) Integer.BYTES * rows);
    resetRows = gpu.kernel("reset_rows");
    partitionRows = gpu.kernel("partition_rows");
    listRows = gpu.kernel("list_rows");
    addToMargins = gpu.kernel("add_to_margins");
  }

  int size(int node) {
    return sizes[node];
  }

  /** Puts all rows in node 0. */
  void reset() {
    resetRows.launch(gpu.over(rows), rows, nodeOf);
  }

  long[] partition(List<NodeSplit> splits) {
    for (Window window : Window.covering(splits.stream().mapToInt(NodeSplit::node))) {
      partition(window, splits.stream().filter(d -> window.holds(d.node())).toList());
    }
    return splits.stream().mapToLong(split -> sizes[split.left()]).toArray();
  }

  /** Lists the rows of these nodes, one node after another. */
  void list(int[] nodes) {
    for (Window window : Window.covering(Arrays.stream(nodes))) {
      int[] starts = new int[window.nodes];
      Arrays.fill(starts, -1);
      int start = 0;
      for (int node : nodes) {
        if (window.holds(node)) {
          starts[node - window.first] = start;
        }
        start += sizes[node];
      }
      var input = new KernelInput().ints(starts);
      long listed = input.table(new int[window.nodes]);
      long sent = gpu.copier.send(input);
      listRows.launch(
          Grid.of(Math.ceilDiv(rows, LISTED_PER_BLOCK), LISTING_THREADS)
              .sharing(Integer.BYTES * window.nodes),
          rows,
          window.first,
          window.nodes,
          sent,
          sent + listed,
          nodeOf,
          list);
    }
  }

  void addToMargins(int[] leaves, float[] values, long margins) {
    int[] valueOfNode = new int[Arrays.stream(leaves).max().orElseThrow() + 1];
    for (int i = 0; i < leaves.length; i++) {
      valueOfNode[leaves[i]] = Float.floatToRawIntBits(values[i]);
    }
    long sent = gpu.copier.send(new KernelInput().ints(valueOfNode));
    addToMargins.launch(gpu.over(rows), rows, nodeOf, sent, margins);
  }

  private void partition(Window window, List<NodeSplit> splits) {
    int[] table = new int[SPLIT_WORDS * window.nodes];
    var input = new KernelInput();
    for (NodeSplit split : splits) {
      int[] words = describe(split, input);
      System.arraycopy(words, 0, table, SPLIT_WORDS * (split.node() - window.first), words.length);
    }
    long described = input.table(table);
    long counts = input.table(new int[window.nodes]);
    long sent = gpu.copier.send(input);
    partitionRows.launch(
        gpu.over(rows).sharing(Integer.BYTES * window.nodes),
        bins.struct(),
        window.first,
        window.nodes,
        sent + described,
        sent,
        nodeOf,
        sent + counts);
    int[] leftRows = gpu.copier.fetchInts(sent + counts, window.nodes);
    for (NodeSplit split : splits) {
      int left = split.left();
      if (left + 1 >= sizes.length) {
        sizes = Arrays.copyOf(sizes, 2 * (left + 1));
      }
      sizes[left] = leftRows[split.node() - window.first];
      sizes[left + 1] = sizes[split.node()] - sizes[left];
    }
  }

  /** The kernels' {@code NodeSplit}. A categorical one adds its bit set to {@code sets}. */
  private int[] describe(NodeSplit split, KernelInput sets) {
    SplitCondition condition = split.condition();
    int column = condition.column();
    int[] right = condition.rightCategories();
    int setStart = -1;
    if (right != null) {
      int[] set = new int[Math.ceilDiv(columns.bins(column), Integer.SIZE)];
      for (int code : right) {
        set[code / Integer.SIZE] |= 1 << (code % Integer.SIZE);
      }
      setStart = (int) (sets.table(set) / Integer.BYTES);
    }
    return new int[] {
      split.left(),
      bins.positionOf(column),
      columns.firstSlot(column),
      columns.bins(column),
      condition.lastLeftBin(),
      condition.missingGoesLeft() ? 1 : 0,
      setStart
    };
  }
}
