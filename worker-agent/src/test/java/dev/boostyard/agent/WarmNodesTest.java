package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.agent.WarmNodes.Kind;
import dev.boostyard.agent.WarmNodes.Node;
import dev.boostyard.agent.pipe.NextJob;
import dev.boostyard.protocol.v1.NodeId;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WarmNodesTest {
  private static final Kind KIND = new Kind("risk", List.of("-Xmx128m"));
  private static final long MEMORY = 1600;
  private static final NodeId FIRST = NodeId.newBuilder().setRank(0).build();
  private static final NodeId SECOND = NodeId.newBuilder().setRank(1).build();
  private static final NextJob JOB = new NextJob("socket", Map.of("A", "b"));

  private final WarmNodes warm = new WarmNodes(Duration.ofHours(1), MEMORY);
  private final List<Process> started = new ArrayList<>();

  private static Node node(Process process) {
    return new Node(KIND, process);
  }

  private Optional<Process> wake(Kind... kinds) {
    return warm.wake(FIRST, 1, List.of(kinds), JOB).map(Node::process);
  }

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
    warm.keep(node(process), 1);

    assertThat(wake(new Kind("pricing", KIND.flags()))).isEmpty();
    assertThat(wake(new Kind(KIND.team(), List.of("-Xmx256m")))).isEmpty();
    assertThat(wake(KIND)).contains(process);
    assertThat(wake(KIND)).isEmpty();
    warm.endAll();
    assertThat(process.isAlive()).as("it is at work").isTrue();
  }

  @Test
  void processesThatGetNoJobEndEvenAllAtOnce() throws IOException, InterruptedException {
    var impatient = new WarmNodes(Duration.ofMillis(100), MEMORY);
    for (int i = 0; i < 8; i++) {
      process();
    }
    started.forEach(process -> impatient.keep(node(process), 1));

    for (Process process : started) {
      assertThat(process.waitFor(Duration.ofMinutes(1))).isTrue();
    }
    assertThat(impatient.wake(FIRST, 1, List.of(KIND), JOB)).isEmpty();
  }

  @Test
  void theFirstKindThatHasAProcessGetsTheJob() throws IOException {
    var slower = new Kind(KIND.team(), JavaCommand.QUICK_START);
    warm.keep(node(process()), 1);
    warm.keep(new Node(slower, process()), 1);

    assertThat(wake(KIND, slower)).contains(started.get(0));
    assertThat(wake(KIND, slower)).contains(started.get(1));
  }

  @Test
  void processesKeepOnlyMemoryThatNoJobHasReserved() throws IOException {
    for (long held : List.of(100L, 200L, 300L)) {
      warm.keep(node(process()), held);
    }

    warm.reserve(FIRST, MEMORY - 600);
    assertThat(started).allMatch(Process::isAlive);
    warm.reserve(SECOND, 1);
    assertThat(started).filteredOn(Process::isAlive).isEqualTo(started.subList(1, 3));

    warm.keep(node(process()), 599);
    assertThat(started).filteredOn(Process::isAlive).isEqualTo(started.subList(3, 4));
    warm.release(FIRST);
    warm.keep(node(process()), 1000);
    assertThat(started).filteredOn(Process::isAlive).isEqualTo(started.subList(3, 5));
  }

  @Test
  void wokenProcessesHoldLittleMoreThanTheirJobsHaveReserved() throws IOException {
    warm.keep(node(process()), 500);
    warm.keep(node(process()), 500);

    assertThat(warm.wake(FIRST, 399, List.of(KIND), JOB)).isEmpty();
    assertThat(warm.wake(FIRST, 400, List.of(KIND), JOB)).isPresent();
    assertThat(warm.wake(SECOND, 499, List.of(KIND), JOB)).isEmpty();

    warm.reserve(FIRST, 400);
    warm.reserve(SECOND, MEMORY - 999);
    assertThat(started).filteredOn(Process::isAlive).containsExactly(started.get(1));
  }

  @Test
  void aProcessThatHasGrownLargeIsNotKept() throws IOException {
    new WarmNodes(Duration.ofHours(1), 64L << 30).keep(node(process()), 2L << 30);

    assertThat(started).noneMatch(Process::isAlive);
  }

  @Test
  void theOldestMakesWayOnceEightWait() throws IOException {
    for (int i = 0; i < 9; i++) {
      warm.keep(node(process()), 1);
    }
    assertThat(started).filteredOn(Process::isAlive).isEqualTo(started.subList(1, 9));
  }
}
