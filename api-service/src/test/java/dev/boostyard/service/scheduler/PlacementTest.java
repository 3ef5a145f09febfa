package dev.boostyard.service.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Capacity;
import dev.boostyard.service.jobs.Change;
import dev.boostyard.store.ClusterQueries.QueuedJob;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final long GI = 1L << 30;

  @Test
  void aGangIsSpreadAndPrefersIdleAgents() {
    Placement.Host busy =
        new Placement.Host("a", new Capacity(4, 8, GI), new Capacity(2, 2, 0), false);

    assertThat(plan(List.of(busy, host("b", 4, 8), host("c", 1, 8)), job(4, 1, 0)))
        .containsExactly(placed("b", "c", "a", "b"));
  }

  @Test
  void eachResourceLimitsAGang() {
    List<Placement.Host> hosts = List.of(host("a", 4, 8));

    assertThat(plan(hosts, job(5, 1, 0), job(3, 3, 0), job(3, 1, 3 * GI), job(2, 4, 4 * GI)))
        .containsExactly(
            tooLarge("5 nodes of 1 CPU", 4),
            tooLarge("3 nodes of 3 CPU", 2),
            tooLarge("3 nodes of 1 CPU and 3Gi", 2),
            placed("a", "a"));
  }

  @Test
  void anOvercommittingAgentIgnoresOnlyCpu() {
    Placement.Host laptop =
        new Placement.Host("a", new Capacity(3, 2, 8 * GI), new Capacity(0, 0, 0), true);

    assertThat(plan(List.of(laptop), job(1, 1, 9 * GI), job(3, 3, 0)))
        .containsExactly(tooLarge("1 node of 1 CPU and 9Gi", 0), placed("a", "a", "a"));
  }

  @Test
  void smallJobsDoNotOvertakeOneThatWaitsForRoom() {
    assertThat(plan(List.of(host("a", 3, 8)), job(2, 1, 0), job(2, 1, 0), job(1, 1, 0)))
        .containsExactly(
            placed("a", "a"),
            new Change.Waiting(
                1, "needs 2 nodes of 1 CPU, and 1 can be placed until other jobs end"),
            new Change.Waiting(1, "an older job is waiting for room"));
  }

  private static Collection<Change> plan(List<Placement.Host> hosts, QueuedJob... queue) {
    return Placement.plan(List.of(queue), hosts).values();
  }

  private static Placement.Host host(String name, int slots, int cpu) {
    return new Placement.Host(name, new Capacity(slots, cpu, 8 * GI), new Capacity(0, 0, 0), false);
  }

  private static QueuedJob job(int nodes, int cpu, long memory) {
    return new QueuedJob(UUID.randomUUID(), 1, nodes, cpu, memory, "");
  }

  private static Change placed(String... agents) {
    return new Change.Placed(1, List.of(agents));
  }

  private static Change tooLarge(String needs, int room) {
    return new Change.Waiting(
        1,
        "needs %s, but the connected agents hold only %d even when idle; add agents or ask for less"
            .formatted(needs, room));
  }
}
