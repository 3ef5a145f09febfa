package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.Collective.Reduction.SUM;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.Device.Shelved;
import dev.boostyard.engine.internal.device.Device.Subtraction;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Gives tree nodes the histograms of the whole gang's rows, within a fixed number of shelves.
 *
 * <p>Of two siblings only the one with fewer rows is summed and exchanged; the other is their
 * parent minus it. Where shelves are short, a parent gives up its histogram and both children are
 * summed. Integer sums make the two ways equal.
 */
public final class Histograms {
  private static final long MOST_BYTES = 256L << 20;
  private static final int SLOT_BYTES = 2 * Long.BYTES;
  private static final int LONGS_PER_EXCHANGE = 1 << 21;

  /** A node that has been split. */
  record Family(Node parent, Node smaller, Node larger) {}

  private final Device device;
  private final Collective gang;
  private final int shelves;
  private final int length;
  private final BitSet taken = new BitSet();
  private long[] exchanged = new long[0];

  Histograms(Device device, BinLayout layout, int shelves, Collective gang) {
    this.device = device;
    this.gang = gang;
    this.shelves = shelves;
    this.length = 2 * layout.slots();
  }

  /** How many histograms to hold at most. All nodes must agree, so it depends on no machine. */
  public static int shelvesFor(BinLayout layout) {
    return shelvesFor(layout.slots());
  }

  /** The most memory that the histograms of a tree take; a depth of 0 is unlimited. */
  public static long mostBytes(long slots, int depth) {
    int needed = 1 << (depth == 0 ? 30 : Math.min(depth, 30));
    return Math.min(needed, shelvesFor(slots)) * slots * SLOT_BYTES;
  }

  private static int shelvesFor(long slots) {
    return Math.clamp(MOST_BYTES / (SLOT_BYTES * Math.max(1, slots)), 4, 1 << 14);
  }

  void buildRoot(Node root) {
    taken.clear();
    build(List.of(shelve(root)));
  }

  /**
   * Gives histograms to the children of as many families as fit, and returns how many: at least 1.
   */
  int buildChildren(List<Family> families) {
    List<Shelved> summed = new ArrayList<>();
    List<Subtraction> derived = new ArrayList<>();
    int count = 0;
    for (int free = free(); count < families.size() && free - summed.size() >= 2; count++) {
      Family family = families.get(count);
      summed.add(shelve(family.smaller));
      if (family.parent.shelf == Node.NO_SHELF) {
        summed.add(shelve(family.larger));
      } else {
        family.larger.shelf = family.parent.shelf;
        family.parent.shelf = Node.NO_SHELF;
        derived.add(new Subtraction(family.larger.shelf, family.smaller.shelf, family.larger.id));
      }
    }
    build(summed);
    device.subtractHistograms(derived);
    return count;
  }

  /** Keeps half of the shelves free to work in, at the cost of these nodes' histograms. */
  void makeRoom(List<Node> nodes) {
    int excess = shelves / 2 - free();
    for (Node node : nodes.reversed()) {
      if (excess > 0 && node.shelf != Node.NO_SHELF) {
        release(node);
        excess--;
      }
    }
  }

  void release(Node node) {
    if (node.shelf != Node.NO_SHELF) {
      taken.clear(node.shelf);
      node.shelf = Node.NO_SHELF;
    }
  }

  private int free() {
    return shelves - taken.cardinality();
  }

  private Shelved shelve(Node node) {
    node.shelf = taken.nextClearBit(0);
    taken.set(node.shelf);
    return new Shelved(node.id, node.shelf);
  }

  private void build(List<Shelved> nodes) {
    device.buildHistograms(nodes);
    if (gang.size() > 1) {
      int each = Math.max(1, LONGS_PER_EXCHANGE / Math.max(1, length));
      for (int from = 0; from < nodes.size(); from += each) {
        sumOverGang(nodes.subList(from, Math.min(nodes.size(), from + each)));
      }
    }
  }

  private void sumOverGang(List<Shelved> nodes) {
    if (exchanged.length < nodes.size() * length) {
      exchanged = new long[nodes.size() * length];
    }
    for (int i = 0; i < nodes.size(); i++) {
      device.readHistogram(nodes.get(i).shelf(), exchanged, i * length);
    }
    gang.allreduce(exchanged, 0, nodes.size() * length, SUM);
    for (int i = 0; i < nodes.size(); i++) {
      device.writeHistogram(nodes.get(i).shelf(), exchanged, i * length);
    }
  }
}
