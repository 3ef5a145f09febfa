package dev.boostyard.engine.cuda;

import dev.boostyard.engine.cuda.Kernel.Grid;
import dev.boostyard.engine.internal.support.ThreadPool;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** An open card with the kernels loaded: what the parts of a {@link CudaDevice} work with. */
final class Gpu {
  private static final int THREADS = 256;

  /** Enough blocks of {@link #THREADS} to fill a multiprocessor. */
  private static final int BLOCKS_PER_MULTIPROCESSOR = 8;

  final Card card;
  final Memory memory;
  final Copier copier;
  private final Context context;
  private final Ptx ptx;
  private final CUmodule module = new CUmodule();

  /** Opens the context. Whether or not this succeeds, the caller closes it. */
  Gpu(Context context, Card card, Ptx ptx, ThreadPool threads) {
    this.context = context;
    this.card = card;
    this.ptx = ptx;
    context.open(card);
    context.acquire(
        "compiling the kernels",
        () -> JCudaDriver.cuModuleLoadData(module, ptx.text()),
        () -> JCudaDriver.cuModuleUnload(module));
    memory = new Memory(card, context);
    copier = new Copier(context, memory, threads);
  }

  Kernel kernel(String name) {
    return new Kernel(context, module, ptx, name);
  }

  /** For a kernel that loops with {@code FOR_EACH}. */
  Grid over(int items) {
    return over(items, 1);
  }

  /** The same in each of several layers. */
  Grid over(int items, int layers) {
    int filling =
        Math.ceilDiv(BLOCKS_PER_MULTIPROCESSOR * card.multiprocessors(), Math.max(1, layers));
    return new Grid(Math.min(Math.ceilDiv(items, THREADS), filling), layers, THREADS, 0);
  }
}
