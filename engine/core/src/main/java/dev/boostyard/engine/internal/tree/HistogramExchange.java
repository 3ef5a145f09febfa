package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.Collective.Reduction.MIN;
import static dev.boostyard.engine.Collective.Reduction.SUM;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.Device.HistogramRange;
import dev.boostyard.engine.internal.device.Device.NodeHistogram;
import dev.boostyard.engine.internal.device.Split;
import dev.boostyard.engine.internal.device.SplitQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Builds histograms of the whole gang's rows, and searches them.
 *
 * <p>Each rank has a share of the tree's columns. A reduce-scatter gives it the gang's sums of that
 * share alone, which it searches, and only the best splits are gathered. A few <i>totals</i>, such
 * as row counts, lead every share, so that all ranks get their sums with no message of their own:
 *
 * <pre>
 *   | totals | node 0 | node 1 | totals | node 0 | node 1 | …
 *   |---- rank 0's columns ----|---- rank 1's columns ----|
 * </pre>
 *
 * <p>Two kinds of gang have one share of all columns, which an allreduce sums and every rank
 * searches. Federated sites do, as they exchange nothing but sums. A gang of two does until a batch
 * is large, since its allreduce is one message, where the other way takes two.
 */
final class HistogramExchange {
  /** Beyond this, searching a batch on both of two ranks takes longer than one more message. */
  private static final int MOST_LONGS_SEARCHED_TWICE = 1 << 19;

  /** A batch is exchanged in pieces, whose bytes should take longer than their steps' latency. */
  private static final int PIECE_LONGS_PER_STEP = 1 << 18;

  private static final int MOST_PIECE_LONGS = 1 << 21;

  /** With more, the exchange is too small a part of a batch to pay for more passes over rows. */
  private static final int MOST_CELLS_PER_OVERLAPPED_LONG = 256;

  /** With fewer cells on a rank, half a level's work is shorter than the message that it adds. */
  private static final long LEAST_CELLS_TO_HIDE_WAITS = 1 << 22;

  /** With more, waits are too small a part of a round to pay for more passes over rows. */
  private static final long MOST_CELLS_TO_HIDE_WAITS = 1 << 26;

  /** Histograms of this rank's rows, which await the other's. */
  interface Unsent {
    /** Sums them over the gang, and does other work on the device in place of waiting. */
    void exchange(Runnable meanwhile);
  }

  private final Device device;
  private final Collective gang;
  private final BinLayout layout;
  private final int leafSize;
  private final long cells;
  private final boolean hidesWaits;

  /** One piece is exchanged while the next is read. */
  private final long[][] buffers = {new long[0], new long[0]};

  private int lastBuffer;
  private int[] treeColumns = new int[0];
  private ColumnShares shares;

  HistogramExchange(Device device, BinnedDataset data, int leafSize, Collective gang) {
    this.device = device;
    this.gang = gang;
    this.layout = data.layout();
    this.leafSize = leafSize;
    this.cells = data.bins().cells();
    this.shares = shareAmong(1);
    long leastCells = gang.size() == 2 && gang.mayMoveRows() ? gang.allreduce(cells, MIN) : 0;
    this.hidesWaits =
        leastCells >= LEAST_CELLS_TO_HIDE_WAITS && leastCells <= MOST_CELLS_TO_HIDE_WAITS;
  }

  boolean isAlone() {
    return gang.size() == 1;
  }

  /** Whether it pays to find work for the time that a message travels. Both ranks agree. */
  boolean hidesWaits() {
    return hidesWaits;
  }

  /** Whether {@link #buildUnsent} suits this tree, if no batch has more than so many histograms. */
  boolean hidesWaitsFor(long histograms) {
    return hidesWaits
        && shares.count() == 1
        && histograms * shares.length() <= MOST_LONGS_SEARCHED_TWICE;
  }

  /** How many messages a rank awaits in turn, in a gather or a reduce-scatter. */
  static int steps(Collective gang) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(gang.size() - 1);
  }

  void startTree(int[] columns) {
    if (gang.size() > 1) {
      treeColumns = columns;
      shares = shareAmong(gang.size() > 2 && gang.mayMoveRows() ? gang.size() : 1);
    }
  }

  private ColumnShares shareAmong(int ranks) {
    return new ColumnShares(layout, leafSize, treeColumns, ranks);
  }

  /** Builds at least one histogram, and replaces {@code totals} with their sums over the gang. */
  void build(List<NodeHistogram> nodes, long[] totals) {
    if (gang.size() == 1) {
      device.buildHistograms(nodes);
      return;
    }
    long longs = (long) nodes.size() * shares.length();
    // There is no way back within a tree: later histograms are subtracted from these.
    if (shares.count() == 1 && gang.mayMoveRows() && longs > MOST_LONGS_SEARCHED_TWICE) {
      shares = shareAmong(gang.size());
    }
    List<Piece> pieces = cut(nodes, totals);
    if (gang.mayMoveRows()
        && shares.length() <= MOST_PIECE_LONGS
        && cells <= longs * MOST_CELLS_PER_OVERLAPPED_LONG) {
      buildWhileExchanging(pieces);
      return;
    }
    device.buildHistograms(nodes);
    for (Piece piece : pieces) {
      piece.read(0);
      piece.exchange();
      piece.write();
    }
  }

  /** As {@link #build}, in two steps. Two batches may be between them at a time. */
  Unsent buildUnsent(List<NodeHistogram> nodes, long[] totals) {
    var piece = new Piece(nodes, totals);
    lastBuffer = (lastBuffer + 1) % buffers.length;
    piece.buildAndRead(lastBuffer);
    return meanwhile -> {
      Overlap.allreduce(gang, piece.values, piece.bounds[1], SUM, meanwhile);
      piece.write();
    };
  }

  private List<Piece> cut(List<NodeHistogram> nodes, long[] totals) {
    int most =
        shares.count() == 1
            ? MOST_PIECE_LONGS
            : Math.min(MOST_PIECE_LONGS, PIECE_LONGS_PER_STEP * steps(gang));
    int each = Math.max(1, most / Math.max(1, shares.length()));
    List<Piece> pieces = new ArrayList<>();
    for (int from = 0; from < nodes.size(); from += each) {
      List<NodeHistogram> own = nodes.subList(from, Math.min(nodes.size(), from + each));
      pieces.add(new Piece(own, from == 0 ? totals : new long[0]));
    }
    return pieces;
  }

  private void buildWhileExchanging(List<Piece> pieces) {
    pieces.getFirst().buildAndRead(0);
    for (int i = 1; i < pieces.size(); i++) {
      Piece previous = pieces.get(i - 1);
      Piece next = pieces.get(i);
      int buffer = i % buffers.length;
      Overlap.run(previous::exchange, () -> next.buildAndRead(buffer));
      previous.write();
    }
    pieces.getLast().exchange();
    pieces.getLast().write();
  }

  /** The best split of each query, among the columns of all ranks. */
  List<Optional<Split>> findSplits(List<SplitQuery> queries) {
    return shares.count() == 1 || queries.isEmpty()
        ? device.findSplits(queries)
        : new SharedSearch(device, gang, shares, leafSize).findSplits(queries);
  }

  /** The histograms of one call of the collective. */
  private final class Piece {
    private final List<NodeHistogram> nodes;
    private final long[] totals;
    private final int[] bounds = new int[shares.count() + 1];
    private long[] values = new long[0];

    Piece(List<NodeHistogram> nodes, long[] totals) {
      this.nodes = nodes;
      this.totals = totals;
      for (int share = 0; share < shares.count(); share++) {
        bounds[share + 1] = bounds[share] + totals.length + nodes.size() * shares.length(share);
      }
    }

    void buildAndRead(int buffer) {
      device.buildHistograms(nodes);
      read(buffer);
    }

    void read(int buffer) {
      if (buffers[buffer].length < bounds[shares.count()]) {
        buffers[buffer] = new long[bounds[shares.count()]];
      }
      values = buffers[buffer];
      List<HistogramRange> ranges = new ArrayList<>();
      for (int share = 0; share < shares.count(); share++) {
        System.arraycopy(totals, 0, values, bounds[share], totals.length);
        ranges.addAll(rangesOf(share));
      }
      device.readHistograms(ranges, values);
    }

    void exchange() {
      if (shares.count() == 1) {
        gang.allreduce(values, 0, bounds[1], SUM);
      } else {
        gang.reduceScatter(values, bounds);
      }
    }

    void write() {
      int own = shares.count() == 1 ? 0 : gang.rank();
      System.arraycopy(values, bounds[own], totals, 0, totals.length);
      device.writeHistograms(rangesOf(own), values);
    }

    private List<HistogramRange> rangesOf(int share) {
      return shares.ranges(share, nodes, bounds[share] + totals.length);
    }
  }
}
