package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.agent.WarmNodes.Kind;
import dev.boostyard.agent.pipe.NextJob;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WarmNodesTest {
  private static final Kind KIND = new Kind("risk", List.of("-Xmx128m"));
  private static final NextJob JOB = new NextJob("socket", Map.of("A", "b"));

  private final WarmNodes warm = new WarmNodes(Duration.ofHours(1));
  private final List<Process> started = new ArrayList<>();

  private Process process() throws IOException {
    started.add(new ProcessBuilder("cat").start());
    return started.getLast();
  }

  @AfterEach
  void endProcesses() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void aProcessServesOnlyItsOwnTeamAndLimitsAndOneJobAtATime() throws IOException {
    Process process = process();
    warm.keep(KIND, process);

    assertThat(warm.wake(new Kind("pricing", KIND.flags()), JOB)).isEmpty();
    assertThat(warm.wake(new Kind(KIND.team(), List.of("-Xmx256m")), JOB)).isEmpty();
    assertThat(warm.wake(KIND, JOB)).contains(process);
    assertThat(warm.wake(KIND, JOB)).isEmpty();
    warm.endAll();
    assertThat(process.isAlive()).as("it is at work").isTrue();
  }

  @Test
  void processesThatGetNoJobEndEvenAllAtOnce() throws IOException, InterruptedException {
    var impatient = new WarmNodes(Duration.ofMillis(100));
    for (int i = 0; i < 8; i++) {
      process();
    }
    started.forEach(process -> impatient.keep(KIND, process));

    for (Process process : started) {
      assertThat(process.waitFor(Duration.ofMinutes(1))).isTrue();
    }
    assertThat(impatient.wake(KIND, JOB)).isEmpty();
  }

  @Test
  void theOldestMakesWayOnceEightWait() throws IOException {
    for (int i = 0; i < 9; i++) {
      warm.keep(KIND, process());
    }
    assertThat(started).filteredOn(Process::isAlive).isEqualTo(started.subList(1, 9));
  }
}
