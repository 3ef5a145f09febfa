package dev.boostyard.engine.internal.cpu;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Dense rows, cut into column groups. A tree that samples its columns gets groups of those alone:
 * packing them anew costs less than summing the others would.
 */
final class GroupedDenseRows {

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
      List<List<Bundle>> cut = DenseColumnGroup.cut(wanted);
      while (storage.size() < cut.size()) {
        storage.add(new PackedRows(partitioner, kernels));
      }
      groups =
          IntStream.range(0, cut.size())
              .mapToObj(i -> new DenseColumnGroup(cut.get(i), storage.get(i), partitioner, kernels))
              .toList();
      int blocks = partitioner.blocks();
      threads.forEach(
          cut.size() * blocks,
          (task, _) -> storage.get(task / blocks).pack(task % blocks, cut.get(task / blocks)));
    }
    return groups;
  }
}
