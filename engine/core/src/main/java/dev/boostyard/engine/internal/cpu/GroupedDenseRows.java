package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.List;

/**
 * Dense rows, cut into column groups. A tree that samples its columns gets groups of those alone:
 * packing them anew costs less than summing the others would.
 */
final class GroupedDenseRows {
  private final BinLayout layout;
  private final RowPartitioner partitioner;
  private final Kernels kernels;
  private final ThreadPool threads;
  private final List<Bundle> bundles;
  private final List<PackedRows> storage = new ArrayList<>();
  private List<Bundle> packed = List.of();
  private List<DenseColumnGroup> groups = List.of();

  GroupedDenseRows(
      BinLayout layout,
      BinnedRows.Dense rows,
      RowPartitioner partitioner,
      Kernels kernels,
      ThreadPool threads) {
    this.layout = layout;
    this.partitioner = partitioner;
    this.kernels = kernels;
    this.threads = threads;
    bundles = Bundler.bundle(layout, rows, threads);
  }

  /** Groups that hold at least these columns. They take the place of any earlier ones. */
  List<? extends ColumnGroup> columnGroups(boolean[] columns) {
    List<Bundle> wanted = bundles.stream().filter(bundle -> bundle.hasAny(columns)).toList();
    if (!wanted.equals(packed)) {
      packed = wanted;
      groups = cut(wanted);
      int blocks = partitioner.blocks();
      threads.forEach(
          groups.size() * blocks, (task, _) -> groups.get(task / blocks).pack(task % blocks));
    }
    return groups;
  }

  private List<DenseColumnGroup> cut(List<Bundle> wanted) {
    List<DenseColumnGroup> cut = new ArrayList<>();
    for (int next = 0; next < wanted.size(); ) {
      List<Bundle> narrow = new ArrayList<>();
      List<Bundle> wide = new ArrayList<>();
      for (; next < wanted.size(); next++) {
        List<Bundle> alike = wanted.get(next).isNarrow() ? narrow : wide;
        alike.add(wanted.get(next));
        if (!DenseColumnGroup.holds(narrow.size(), wide.size())) {
          alike.removeLast();
          break;
        }
      }
      if (storage.size() == cut.size()) {
        storage.add(new PackedRows(partitioner));
      }
      cut.add(
          new DenseColumnGroup(
              layout, narrow, wide, storage.get(cut.size()), partitioner, kernels));
    }
    return cut;
  }
}
