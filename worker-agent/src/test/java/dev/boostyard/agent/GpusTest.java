package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class GpusTest {
  private final Gpus gpus = new Gpus(List.of("GPU-a", "MIG-b"));

  @Test
  void aNodeSeesOnlyWhatItWasLent() throws InterruptedException {
    assertThat(visibleTo(gpus.lend(1))).isEqualTo("GPU-a");
    assertThat(visibleTo(gpus.lend(1))).isEqualTo("MIG-b");
    assertThat(visibleTo(gpus.lend(0))).isEmpty();
  }

  @Test
  void theNextNodeWaitsUntilAGpuIsBack() throws InterruptedException, ExecutionException {
    var _ = gpus.lend(1);
    Gpus.Loan second = gpus.lend(1);
    var next = new FutureTask<>(() -> gpus.lend(1));
    Thread waiting = Thread.ofPlatform().start(next);
    while (waiting.getState() != Thread.State.WAITING) {
      assertThat(next).isNotDone();
      Thread.sleep(1);
    }

    second.close();

    assertThat(visibleTo(next.get())).isEqualTo("MIG-b");
  }

  @Test
  void neverWaitsForMoreThanThereAre() {
    assertThatThrownBy(() -> gpus.lend(3)).hasMessageContaining("the agent has 2");
  }

  private static String visibleTo(Gpus.Loan loan) {
    return loan.confine(new ProcessBuilder()).environment().get("CUDA_VISIBLE_DEVICES");
  }
}
