package dev.boostyard.engine.cuda;

import static dev.boostyard.engine.cuda.Driver.check;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntSupplier;
import jcuda.driver.CUcontext;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * A hold on a card, with one stream, in which all work is queued and runs in order. Closing gives
 * back everything that was acquired through it. One thread calls at a time.
 */
final class Context implements AutoCloseable {
  private final CUcontext handle = new CUcontext();
  private final CUstream stream = new CUstream();
  private final Deque<IntSupplier> releases = new ArrayDeque<>();

  /** Whether or not it succeeds, {@link #close} must follow. */
  void open(Card card) {
    check(JCudaDriver.cuDevicePrimaryCtxRetain(handle, card.handle()), "opening " + card);
    releases.push(() -> JCudaDriver.cuDevicePrimaryCtxRelease(card.handle()));
    acquire(
        "creating a stream",
        () -> JCudaDriver.cuStreamCreate(stream, CU_STREAM_NON_BLOCKING),
        () -> JCudaDriver.cuStreamDestroy(stream));
  }

  CUstream stream() {
    return stream;
  }

  /** Makes a driver call and checks its result. */
  void call(String doing, IntSupplier call) {
    // The driver keeps the context per carrier thread, which a virtual thread may have changed.
    check(JCudaDriver.cuCtxSetCurrent(handle), doing);
    check(call.getAsInt(), doing);
  }

  /** Makes a call whose effect {@link #close} undoes. */
  void acquire(String doing, IntSupplier call, IntSupplier release) {
    call(doing, call);
    releases.push(release);
  }

  /** Waits for all queued work. This is where the failure of a kernel shows. */
  void synchronize() {
    call("running kernels", () -> JCudaDriver.cuStreamSynchronize(stream));
  }

  /** Goes through every release, whichever fail, and then reports the first failure. */
  @Override
  public void close() {
    if (releases.size() > 1) {
      releases.push(() -> JCudaDriver.cuStreamSynchronize(stream));
      releases.push(() -> JCudaDriver.cuCtxSetCurrent(handle));
    }
    int firstFailure = CUresult.CUDA_SUCCESS;
    while (!releases.isEmpty()) {
      int result = releases.pop().getAsInt();
      firstFailure = firstFailure == CUresult.CUDA_SUCCESS ? result : firstFailure;
    }
    check(firstFailure, "releasing its memory");
  }
}
