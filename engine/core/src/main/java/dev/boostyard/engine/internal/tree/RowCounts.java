package dev.boostyard.engine.internal.tree;

import static dev.boostyard.engine.Collective.Reduction.SUM;
import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.internal.tree.HistogramPool.Siblings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the rows of new tree nodes over the gang, and chooses the sibling to sum.
 *
 * <p>The sibling with fewer rows is quicker to sum, but to know it the gang must wait for one more
 * exchange. So it sums the one with the smaller hessian, and the counts travel with the histograms.
 * If they show that this choice has lately cost more than it saved, the gang counts first. Either
 * sibling gives the same tree.
 */
final class RowCounts {
  /** About how many cells a rank sums in the time that it awaits a message. */
  private static final double CELLS_PER_MESSAGE = 1 << 20;

  /** How much of the excess is remembered from one tree to the next. */
  private static final double DECAY = 0.75;

  private final Collective gang;
  private final int columns;

  /** By parent: how many of this rank's rows went left, while the gang's count is unknown. */
  private final Map<Node, Long> uncounted = new HashMap<>();

  /** The cells that choosing by hessians adds for each rank, less the messages that it saves. */
  private double excess;

  private boolean countsFirst;

  RowCounts(Collective gang, int columns) {
    this.gang = gang;
    this.columns = columns;
  }

  void startTree() {
    countsFirst = gang.size() == 1 || excess > 0;
    excess *= DECAY;
  }

  boolean countsFirst() {
    return countsFirst;
  }

  /** Takes how many of this rank's rows went left from each parent. */
  void partitioned(GrowingTree tree, List<Node> parents, long[] leftRows) {
    uncounted.clear();
    // Only nodes that may split need their counts.
    if (gang.size() > 1 && parents.stream().anyMatch(tree::mayHaveGrandchildren)) {
      excess -= CELLS_PER_MESSAGE * HistogramExchange.steps(gang);
      if (countsFirst) {
        gang.allreduce(leftRows, SUM);
      }
    }
    for (int i = 0; i < parents.size(); i++) {
      Node parent = parents.get(i);
      if (countsFirst) {
        setRows(tree, parent, leftRows[i]);
      } else {
        uncounted.put(parent, leftRows[i]);
        // Until it is counted, a child may have all of the rows.
        tree.children(parent).forEach(child -> child.rows = parent.rows);
      }
    }
  }

  Siblings order(Node parent, Node left, Node right) {
    boolean sumsLeft = countsFirst ? left.rows <= right.rows : isLighter(left, right);
    return sumsLeft ? new Siblings(parent, left, right) : new Siblings(parent, right, left);
  }

  /** What to sum over the gang with these siblings' histograms, for {@link #counted}. */
  long[] uncounted(List<Siblings> siblings) {
    return countsFirst
        ? new long[0]
        : siblings.stream()
            .mapToLong(pair -> requireNonNull(uncounted.get(pair.parent())))
            .toArray();
  }

  void counted(GrowingTree tree, List<Siblings> siblings, long[] leftRows) {
    for (int i = 0; i < siblings.size(); i++) {
      Node parent = siblings.get(i).parent();
      if (!countsFirst) {
        setRows(tree, parent, leftRows[i]);
      }
      Node left = tree.left(parent);
      Node right = tree.right(parent);
      long more = isLighter(left, right) ? left.rows - right.rows : right.rows - left.rows;
      excess += (double) Math.max(0, more) * columns / gang.size();
    }
  }

  private static void setRows(GrowingTree tree, Node parent, long leftRows) {
    tree.left(parent).rows = leftRows;
    tree.right(parent).rows = parent.rows - leftRows;
  }

  private static boolean isLighter(Node node, Node other) {
    double difference = 0;
    for (int i = 0; i < node.sums.size(); i++) {
      difference += (double) (node.sums.get(i).hessian() - other.sums.get(i).hessian());
    }
    return difference <= 0;
  }
}
