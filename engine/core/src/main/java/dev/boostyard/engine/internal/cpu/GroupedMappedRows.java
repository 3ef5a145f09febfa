package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.BinnedRows;
import dev.boostyard.engine.internal.binning.MappedRows;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.support.Disk;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Dense rows on disk, cut into column groups. Unlike {@link GroupedDenseRows}, it packs all columns
 * once and bundles none: writing them anew for each tree would cost more than it saves.
 */
final class GroupedMappedRows {
  private static final int ROWS_PER_WRITE = 2 * ExecutionContext.ROWS_PER_TASK;

  private final BinLayout layout;
  private final MappedRows rows;
  private final ThreadPool threads;
  private final List<DenseColumnGroup> groups = new ArrayList<>();

  GroupedMappedRows(
      BinLayout layout,
      MappedRows rows,
      RowPartitioner partitioner,
      Kernels kernels,
      ThreadPool threads) {
    this.layout = layout;
    this.rows = rows;
    this.threads = threads;
    int mostPages = Math.max(1, partitioner.blocks()); // A node may hold no row of a fold.
    int pages = Math.clamp(Math.ceilDiv(rows.cells(), rows.cachedBytes()), 1, mostPages);
    List<Bundle> all =
        IntStream.range(0, layout.columns()).mapToObj(column -> load(column, 0, 0)).toList();
    for (List<Bundle> bundles : DenseColumnGroup.cut(all)) {
      MemorySegment packed = rows.packed(groups.size(), disk -> pack(bundles, disk));
      groups.add(
          new DenseColumnGroup(bundles, new MappedSlices(packed, pages), partitioner, kernels));
    }
  }

  /** The groups that hold any of these columns. */
  List<? extends ColumnGroup> columnGroups(boolean[] columns) {
    return groups.stream().filter(group -> group.hasAny(columns)).toList();
  }

  private Disk.Region pack(List<Bundle> bundles, Disk disk) {
    int width = DenseColumnGroup.widthOf(bundles);
    Disk.Region region = disk.allocate((long) rows.rows() * width + SLICE);
    threads.forRanges(
        rows.rows(),
        ROWS_PER_WRITE,
        (from, to, _) -> {
          List<Bundle> loaded =
              bundles.stream().map(bundle -> load(bundle.parts()[0].column(), from, to)).toList();
          byte[] packed = new byte[(to - from) * width];
          PackedRows.packRows(loaded, 0, to - from, packed, 0);
          region.write((long) from * width, MemorySegment.ofArray(packed));
        });
    return region;
  }

  /** A lone column's bundle, with the codes of rows {@code from} to {@code to - 1}. */
  private Bundle load(int column, int from, int to) {
    boolean isNarrow = BinnedRows.Dense.isNarrow(layout, column);
    return Bundle.of(
        ColumnPart.whole(column, layout),
        isNarrow ? rows.narrow(column, from, to) : new byte[0],
        isNarrow ? new char[0] : rows.wide(column, from, to));
  }
}
