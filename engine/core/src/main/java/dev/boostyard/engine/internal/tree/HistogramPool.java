package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.Collective.Reduction.MIN;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;
import static dev.boostyard.engine.internal.binning.HistogramLayout.SLOT_BYTES;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.Device.NodeHistogram;
import dev.boostyard.engine.internal.device.Device.Subtraction;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Gives tree nodes the histograms of the whole gang's rows, and limits how many exist at once.
 *
 * <p>Of two siblings only the smaller is summed and exchanged; the other is their parent minus it.
 * Where the pool runs short, a parent gives up its histogram and both children are summed. Integer
 * sums make the two ways equal.
 */
public final class HistogramPool {
  private static final long MOST_BYTES = 256L << 20;

  private static final int ROOT_HISTOGRAM = 0;

  /** The children of a split: the one to sum, and the one to find by subtraction. */
  record Siblings(Node parent, Node smaller, Node larger) {}

  private record Plan(List<NodeHistogram> summed, List<Subtraction> derived) {}

  private final Device device;
  private final HistogramExchange exchange;
  private final int size;
  private final BitSet taken = new BitSet();

  /** All ranks must hold as many. Federated sites keep to {@code leastSize}, and say nothing. */
  HistogramPool(Device device, HistogramExchange exchange, int leastSize, Collective gang) {
    this.device = device;
    this.exchange = exchange;
    this.size =
        gang.mayMoveRows()
            ? (int) gang.allreduce(device.histogramCapacity(leastSize), MIN)
            : leastSize;
  }

  /** How many histograms every device must have room for. It depends on no machine. */
  public static int sizeFor(BinLayout layout, int leafSize) {
    long slots = (long) layout.slots() * leafSize;
    if (slots > HistogramLayout.MOST_SLOTS) {
      throw PARAMETER.errorIn(
          "multi_strategy",
          "vector leaves of %s outputs over %s bins make a histogram too large; lower max_bin, or leave out multi_strategy"
              .formatted(leafSize, layout.slots()));
    }
    return sizeFor(slots);
  }

  /** The most memory that the histograms of a tree take; a depth of 0 is unlimited. */
  public static long mostBytes(long slots, int depth) {
    int needed = 1 << (depth == 0 ? 30 : Math.min(depth, 30));
    return Math.min(needed, sizeFor(slots)) * slots * SLOT_BYTES;
  }

  private static int sizeFor(long slots) {
    return Math.clamp(MOST_BYTES / (SLOT_BYTES * Math.max(1, slots)), 4, 1 << 14);
  }

  /** Starts a tree, sums {@code totals} over the gang, and returns the root's histogram. */
  int buildRoot(int[] columns, long[] totals) {
    taken.clear();
    taken.set(ROOT_HISTOGRAM);
    exchange.startTree(columns);
    exchange.build(List.of(new NodeHistogram(0, ROOT_HISTOGRAM)), totals);
    return ROOT_HISTOGRAM;
  }

  /** The first of these siblings that there is room for: at least one pair. */
  List<Siblings> fitting(List<Siblings> siblings) {
    int count = 0;
    for (int free = free(); count < siblings.size() && free >= 2; count++) {
      free -= siblings.get(count).parent.histogramId == Node.NO_HISTOGRAM ? 2 : 1;
    }
    return siblings.subList(0, count);
  }

  /** Gives histograms to siblings that fit, and sums {@code totals} over the gang. */
  void buildChildren(List<Siblings> siblings, long[] totals) {
    Plan plan = assign(siblings);
    exchange.build(plan.summed, totals);
    device.subtractHistograms(plan.derived);
  }

  /** The same for a gang of one, where summing waits for the search that this returns. */
  Function<List<SplitQuery>, List<Optional<Split>>> buildWithSearch(List<Siblings> siblings) {
    Plan plan = assign(siblings);
    return queries -> device.buildAndFindSplits(plan.summed, plan.derived, queries);
  }

  /** As {@link #buildChildren}, in two steps: see {@link HistogramExchange#buildUnsent}. */
  HistogramExchange.Unsent buildUnsent(List<Siblings> siblings, long[] totals) {
    Plan plan = assign(siblings);
    HistogramExchange.Unsent sums = exchange.buildUnsent(plan.summed, totals);
    return meanwhile -> {
      sums.exchange(meanwhile);
      device.subtractHistograms(plan.derived);
    };
  }

  /** Whether so many histograms can exist at once, with none given up to make room. */
  boolean keeps(long histograms) {
    return 2 * histograms <= size;
  }

  private Plan assign(List<Siblings> siblings) {
    List<NodeHistogram> summed = new ArrayList<>();
    List<Subtraction> derived = new ArrayList<>();
    for (Siblings pair : siblings) {
      summed.add(acquire(pair.smaller));
      if (pair.parent.histogramId == Node.NO_HISTOGRAM) {
        summed.add(acquire(pair.larger));
      } else {
        pair.larger.histogramId = pair.parent.histogramId;
        pair.parent.histogramId = Node.NO_HISTOGRAM;
        derived.add(
            new Subtraction(pair.larger.histogramId, pair.smaller.histogramId, pair.larger.id));
      }
    }
    return new Plan(summed, derived);
  }

  /** Keeps half of the pool free to work in, at the cost of these nodes' histograms. */
  void makeRoom(List<Node> nodes) {
    int excess = size / 2 - free();
    for (int i = nodes.size() - 1; i >= 0 && excess > 0; i--) {
      if (nodes.get(i).histogramId != Node.NO_HISTOGRAM) {
        release(nodes.get(i));
        excess--;
      }
    }
  }

  void release(Node node) {
    if (node.histogramId != Node.NO_HISTOGRAM) {
      taken.clear(node.histogramId);
      node.histogramId = Node.NO_HISTOGRAM;
    }
  }

  private int free() {
    return size - taken.cardinality();
  }

  private NodeHistogram acquire(Node node) {
    node.histogramId = taken.nextClearBit(0);
    taken.set(node.histogramId);
    return new NodeHistogram(node.id, node.histogramId);
  }
}
