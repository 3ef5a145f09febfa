package dev.boostyard.engine.cuda;

import dev.boostyard.engine.cuda.Kernel.Grid;
import dev.boostyard.engine.cuda.Memory.Buffer;
import dev.boostyard.engine.internal.device.Device.Shelved;
import dev.boostyard.engine.internal.device.Device.Subtraction;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Holds the histograms on the card, and sums them: see {@code histograms.cuh}. */
final class Shelves {
  private static final int PANEL = 16;
  private static final int SLOT_BYTES = 2 * Long.BYTES;
  private static final int PANEL_BYTES_PER_BIN = PANEL * SLOT_BYTES;
  private static final int NARROW_THREADS = 512;
  private static final int ENTRY_THREADS = 1024;
  private static final int CACHE_LINE_BYTES = Integer.BYTES + SLOT_BYTES;

  /** Several each, so that they finish together; not many, as each ends in global additions. */
  private static final int BLOCKS_PER_MULTIPROCESSOR = 6;

  /** With fewer, a block spends longer clearing and emptying its shared memory than summing. */
  private static final int LEAST_ROWS_PER_BLOCK = 1024;

  /** {@code [shelf][slot]}. */
  final Buffer histograms;

  private final Gpu gpu;
  private final Columns columns;
  private final DeviceBins bins;
  private final NodeRows rows;
  private final Buffer pairs;
  private final int slots;
  private final int cacheLines;
  private final Kernel sumNarrow;
  private final Kernel sumEntries;
  private final Kernel clear;
  private final Kernel subtract;

  /** The kernels' {@code Panel}, four ints, for each panel that this tree uses. */
  private int[] panels = new int[0];

  private int mostPanelBins;
  private boolean usesEntries;

  Shelves(Gpu gpu, Columns columns, DeviceBins bins, NodeRows rows, Buffer pairs, int count) {
    this.gpu = gpu;
    this.columns = columns;
    this.bins = bins;
    this.rows = rows;
    this.pairs = pairs;
    slots = columns.layout().slots();
    cacheLines =
        Integer.highestOneBit(Math.clamp(2L * slots, 1, gpu.card.sharedBytes() / CACHE_LINE_BYTES));
    histograms = gpu.memory.reserve((long) count * slots * SLOT_BYTES);
    // The limit is the most that any job asks for, in case the driver shares it between modules.
    sumNarrow = gpu.kernel("sum_narrow").sharingUpTo(gpu.card.sharedBytes());
    sumEntries = gpu.kernel("sum_entries").sharingUpTo(gpu.card.sharedBytes());
    clear = gpu.kernel("clear_shelves");
    subtract = gpu.kernel("subtract_shelves");
  }

  /** Leaves out, from now on, the panels that hold none of these columns. */
  void use(int[] treeColumns) {
    int[] narrow = bins.narrowColumns();
    int[] used = new int[Math.ceilDiv(narrow.length, PANEL)];
    usesEntries = false;
    for (int column : treeColumns) {
      int position = bins.positionOf(column);
      if (position >= 0) {
        used[position / PANEL] |= 1 << (position % PANEL);
      } else {
        usesEntries = true;
      }
    }
    int[] described = new int[4 * used.length];
    int size = 0;
    mostPanelBins = 0;
    for (int panel = 0; panel < used.length; panel++) {
      if (used[panel] != 0) {
        int end = Math.min(narrow.length, (panel + 1) * PANEL);
        int mostBins =
            Arrays.stream(narrow, panel * PANEL, end).map(columns::bins).max().orElseThrow();
        System.arraycopy(new int[] {panel, used[panel], mostBins}, 0, described, size, 3);
        size += 4;
        mostPanelBins = Math.max(mostPanelBins, mostBins);
      }
    }
    panels = Arrays.copyOf(described, size);
  }

  void build(List<Shelved> nodes) {
    boolean root = nodes.size() == 1 && nodes.getFirst().node() == 0;
    if (!root) {
      rows.list(nodes.stream().mapToInt(Shelved::node).toArray());
    }
    long list = root ? 0 : rows.list.address();
    int panelCount = panels.length / 4;

    var parcel = new Parcel().ints(nodes.stream().mapToInt(Shelved::shelf).toArray());
    long panelTable = parcel.table(panels);
    long narrowStretches = parcel.table();
    int narrowCount = panelCount > 0 ? addStretches(nodes, panelCount, parcel) : 0;
    long entryStretches = parcel.table();
    int entryCount = usesEntries ? addStretches(nodes, 1, parcel) : 0;
    long sent = gpu.copier.send(parcel);

    clear.launch(gpu.over(slots, nodes.size()), sent, slots, histograms);
    sumNarrow.launch(
        Grid.of(narrowCount * panelCount, NARROW_THREADS)
            .sharing(mostPanelBins * PANEL_BYTES_PER_BIN),
        bins.struct(),
        sent + narrowStretches,
        sent + panelTable,
        panelCount,
        bins.narrowTable(),
        list,
        pairs,
        slots,
        histograms);
    sumEntries.launch(
        Grid.of(entryCount, ENTRY_THREADS).sharing(cacheLines * CACHE_LINE_BYTES),
        bins.struct(),
        sent + entryStretches,
        cacheLines,
        Integer.highestOneBit(Math.clamp(bins.entriesPerRow(), 1, 32)),
        list,
        pairs,
        slots,
        histograms);
  }

  void subtract(List<Subtraction> subtractions) {
    var parcel = new Parcel();
    subtractions.forEach(family -> parcel.ints(family.parentShelf(), family.builtShelf()));
    subtract.launch(
        gpu.over(slots, subtractions.size()), gpu.copier.send(parcel), slots, histograms);
  }

  void read(int shelf, long[] into, int offset) {
    gpu.copier.download(addressOf(shelf), slice(into, offset));
  }

  void write(int shelf, long[] from, int offset) {
    gpu.copier.upload(slice(from, offset), addressOf(shelf));
  }

  /** Cuts the nodes' lists into the kernels' {@code Stretch}es, and returns how many. */
  private int addStretches(List<Shelved> nodes, int blocksEach, Parcel parcel) {
    long total = nodes.stream().mapToLong(node -> rows.size(node.node())).sum();
    int wanted = Math.max(1, BLOCKS_PER_MULTIPROCESSOR * gpu.card.multiprocessors() / blocksEach);
    long longest = Math.max(LEAST_ROWS_PER_BLOCK, Math.ceilDiv(total, wanted));
    int count = 0;
    int start = 0;
    for (Shelved node : nodes) {
      long size = rows.size(node.node());
      int parts = (int) Math.ceilDiv(size, longest);
      for (int part = 0; part < parts; part++) {
        int from = start + (int) (size * part / parts);
        int to = start + (int) (size * (part + 1) / parts);
        parcel.ints(from, to, node.shelf(), 0);
      }
      count += parts;
      start += (int) size;
    }
    return count;
  }

  private long addressOf(int shelf) {
    return histograms.address() + (long) shelf * slots * SLOT_BYTES;
  }

  private MemorySegment slice(long[] longs, int offset) {
    return MemorySegment.ofArray(longs)
        .asSlice((long) offset * Long.BYTES, (long) slots * SLOT_BYTES);
  }
}
