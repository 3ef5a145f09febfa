package dev.boostyard.engine.internal.cpu;

import static dev.boostyard.engine.internal.binning.HistogramLayout.GRADIENT;
import static dev.boostyard.engine.internal.binning.HistogramLayout.HESSIAN;
import static dev.boostyard.engine.internal.binning.HistogramLayout.STRIDE;
import static dev.boostyard.engine.internal.kernel.Kernels.SLICE;

import dev.boostyard.engine.internal.binning.BinLayout;
import dev.boostyard.engine.internal.binning.HistogramLayout;
import dev.boostyard.engine.internal.binning.Quads;
import dev.boostyard.engine.internal.kernel.Kernels;
import dev.boostyard.engine.internal.kernel.Kernels.RowRange;
import java.util.Arrays;
import java.util.List;

/**
 * Sums a {@link DenseColumnGroup} for up to four outputs of a vector leaf at once. It takes the
 * rows' pairs as {@link Quads}, and fills the outputs' histograms, which lie one after another in
 * one array.
 */
record QuadColumnGroup(
    DenseColumnGroup group,
    int outputs,
    BinLayout layout,
    RowPartitioner partitioner,
    Kernels kernels)
    implements ColumnGroup {
  static {
    Kernels.prepareQuads();
  }

  @Override
  public int slots() {
    return group.slots();
  }

  @Override
  public int work() {
    return group.work();
  }

  @Override
  public void clear(long[] histogram) {
    for (int output = 0; output < outputs; output++) {
      group.clear(histogram, output * layout.slots());
    }
  }

  @Override
  public void sum(int node, int firstBlock, int endBlock, long[] quads, Scratch scratch) {
    List<Pass> passes = group.passes();
    for (int number = 0; number < passes.size(); number++) {
      Pass pass = passes.get(number);
      long[] sums = sumsOf(number, scratch);
      for (int position = 0; position < pass.bundles().length; position++) {
        int first = pass.starts()[position];
        Arrays.fill(
            sums, Quads.offset(first), Quads.offset(first + pass.bundles()[position].codes()), 0);
      }
    }
    for (int block = firstBlock; block < endBlock; block++) {
      int end = partitioner.to(node, block);
      for (int from = partitioner.from(node, block), to; from < end; from = to) {
        to = from + Math.min(Scratch.BATCH, end - from);
        addBatch(block, new RowRange(partitioner.order(), from, to, 0), quads, scratch);
      }
    }
  }

  private void addBatch(int block, RowRange range, long[] quads, Scratch scratch) {
    kernels.gatherQuads(quads, range, scratch.quads());
    byte[] slices = scratch.rows.slices();
    List<Pass> passes = group.passes();
    int slice = 0;
    for (int number = 0; number < passes.size(); number++) {
      Pass pass = passes.get(number);
      if (number == 0 || pass.end() > slice + SLICE) {
        slice = group.sliceFor(pass);
        group.gatherSlices(block, slice, range, slices);
      }
      int bytes = pass.narrow() ? Byte.BYTES : Character.BYTES;
      for (int position = 0; position < pass.bundles().length; position += 2) {
        boolean hasSecond = position + 1 < pass.bundles().length;
        var column =
            new Kernels.SliceColumns(
                pass.offset() - slice + position * bytes,
                bytes,
                firstSlot(pass, position),
                hasSecond ? firstSlot(pass, position + 1) : -1);
        kernels.addQuads(
            slices, column, scratch.quads(), range.to() - range.from(), sumsOf(number, scratch));
      }
    }
  }

  /** A wide code is its slot already. */
  private static int firstSlot(Pass pass, int position) {
    return pass.narrow() ? pass.starts()[position] : 0;
  }

  @Override
  public void copyOut(int node, Scratch scratch, Sink sink) {
    List<Pass> passes = group.passes();
    for (int number = 0; number < passes.size(); number++) {
      Pass pass = passes.get(number);
      for (int position = 0; position < pass.bundles().length; position++) {
        Bundle bundle = pass.bundles()[position];
        long[] ofOutput = scratch.histogram(passes.size(), bundle.codes());
        for (int output = 0; output < outputs; output++) {
          pick(sumsOf(number, scratch), pass.starts()[position], bundle.codes(), output, ofOutput);
          int shift = HistogramLayout.offset(output * layout.slots());
          bundle.copyOut(
              ofOutput,
              0,
              scratch,
              (sums, from, to, length) -> sink.take(sums, from, shift + to, length));
        }
      }
    }
  }

  /** Copies one output's pairs out of some quads. */
  private static void pick(long[] quads, int first, int count, int output, long[] into) {
    int at = Quads.offset(first) + STRIDE * output;
    for (int slot = 0; slot < count; slot++, at += Quads.STRIDE) {
      into[STRIDE * slot + GRADIENT] = quads[at + GRADIENT];
      into[STRIDE * slot + HESSIAN] = quads[at + HESSIAN];
    }
  }

  private long[] sumsOf(int pass, Scratch scratch) {
    return scratch.histogram(pass, Quads.offset(group.passes().get(pass).slots()) / STRIDE);
  }
}
