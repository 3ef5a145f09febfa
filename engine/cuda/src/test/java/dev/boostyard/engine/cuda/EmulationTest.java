package dev.boostyard.engine.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.DeviceException;
import dev.boostyard.engine.cuda.Kernel.Grid;
import dev.boostyard.engine.cuda.Memory.Buffer;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The emulation is worth what it notices, so each mistake in {@code faulty.cuh} must be. */
@ExtendWith(StandIn.class)
class EmulationTest {
  private static final Grid TWO_BLOCKS = Grid.of(2, 64).sharing(256);
  private static final Ptx SIGNATURE =
      new Ptx(".entry faulty(.param .u32 a, .param .u64 b, .param .u64 c) .maxntid 128, 1, 1 {}");

  @Test
  void runsACorrectKernel() {
    assertThat(run(TWO_BLOCKS, 0))
        .isEqualTo(IntStream.range(0, 128).map(word -> word ^ 63).toArray());
  }

  @Test
  void shufflesThreads() {
    int[] turns = run(Grid.of(1, 128), 14);

    assertThat(IntStream.range(2, 128).filter(i -> turns[i] < turns[i - 1]).count())
        .isBetween(40L, 90L);
  }

  @ParameterizedTest
  @CsvSource({
    "1, an access out of bounds",
    "2, an access out of bounds",
    "3, an access out of bounds",
    "4, a read of uninitialised memory",
    "5, a read of uninitialised shared memory",
    "6, a race in shared memory",
    "7, a race in global memory",
    "8, not all threads of the block reach a barrier",
    "9, threads wait for each other at different places",
    "10, not all lanes of the warp reach a shuffle",
    "11, a misaligned access",
    "12, undefined behaviour: shift_out_of_bounds",
    "13, a misaligned access"
  })
  void noticesAMistake(int mistake, String fault) {
    assertThatThrownBy(() -> run(TWO_BLOCKS, mistake))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining(fault + ", in faulty");
  }

  @ParameterizedTest
  @CsvSource({"1, 129, 0", "65536, 64, 0", "1, 64, 49153"})
  void refusesALaunchBeyondTheLimits(int layers, int threads, int sharedBytes) {
    assertThatThrownBy(() -> run(new Grid(1, layers, threads, sharedBytes), 0))
        .hasMessageContainingAll("launching faulty", "CUDA_ERROR_INVALID_VALUE");
  }

  @Test
  void argumentsMustHaveTheTypesInThePtx() {
    assertThatThrownBy(() -> run(TWO_BLOCKS, 0L)).hasMessageEndingWith("takes [u32, u64, u64]");
  }

  private static int[] run(Grid grid, Object mistake) {
    try (var threads = new ThreadPool(1);
        var context = new Context()) {
      var gpu = new Gpu(context, Card.number(0), SIGNATURE, threads);
      Buffer words = gpu.memory.reserve(512);
      Buffer uninitialised = gpu.memory.reserve(512);
      gpu.memory.allocate();
      gpu.copier.upload(MemorySegment.ofArray(IntStream.range(0, 128).toArray()), words.address());
      gpu.kernel("faulty").launch(grid, mistake, words, uninitialised);
      return gpu.copier.fetchInts(words.address(), 128);
    }
  }
}
