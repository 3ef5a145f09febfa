package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FreezeWatchTest {
  private static final long TICKS = FreezeWatch.LIMIT.dividedBy(FreezeWatch.TICK);

  private final FreezeWatch watch = new FreezeWatch();
  private Process process;

  private ProcessHandle start(String script) throws IOException {
    process = new ProcessBuilder("sh", "-c", "echo; " + script).start();
    process.inputReader().readLine();
    return process.toHandle();
  }

  @AfterEach
  void stop() {
    process.destroyForcibly();
  }

  @Test
  void onlySilenceWithoutWorkIsAFreeze() throws IOException {
    ProcessHandle idle = start("read line");
    for (int tick = 0; tick < 2 * TICKS; tick++) {
      watch.hear();
      assertThat(watch.isFrozen(idle)).isFalse();
    }

    int ticks = 1;
    while (!watch.isFrozen(idle)) {
      ticks++;
    }

    assertThat(ticks).isBetween((int) TICKS, (int) (2 * TICKS));
  }

  @Test
  void aSilentProcessThatComputesIsNotFrozen() throws Exception {
    ProcessHandle busy = start("while :; do :; done");

    for (int spell = 0; spell < 3; spell++) {
      Duration used = busy.info().totalCpuDuration().orElseThrow();
      while (busy.info().totalCpuDuration().orElseThrow().equals(used)) {
        Thread.sleep(1);
      }
      for (int tick = 0; tick < TICKS; tick++) {
        assertThat(watch.isFrozen(busy)).isFalse();
      }
    }
  }
}
