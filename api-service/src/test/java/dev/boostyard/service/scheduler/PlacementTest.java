package dev.boostyard.service.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Capacity;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.agents.AgentOffer;
import dev.boostyard.store.jobs.MemoryEstimate;
import dev.boostyard.store.jobs.NodeNeeds;
import dev.boostyard.store.queue.QueueQueries.Demand;
import dev.boostyard.store.queue.QueueQueries.Gang;
import dev.boostyard.store.queue.QueueQueries.QueuedJob;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final long GI = 1L << 30;
  private static final NodeNeeds PLAIN =
      new NodeNeeds(1, 0, GI, new MemoryEstimate(0, 0), NameSet.NONE);

  private final List<AgentOffer> agents = new ArrayList<>();
  private final List<QueuedJob> queue = new ArrayList<>();
  private final List<Gang> gangs = new ArrayList<>();
  private final Map<String, Long> turns = new HashMap<>();
  private int made;

  @Test
  void aGangIsSpreadAndSparesGpus() {
    agent("a", 4, 1);
    agent("b", 4, 0);
    agent("c", 4, 0);
    running("x", 0, "b");
    UUID job = queued("x", 0, 4, 4, PLAIN);

    assertThat(plan().changes()).containsExactly(Map.entry(job, placed("c", "b", "a", "c")));
  }

  @Test
  void theOrderIsPriorityThenShareThenAge() {
    agent("a", 6, 0);
    running("busy", 0, "a", "a");
    UUID oldest = queued("busy", 0, 1, 1, PLAIN);
    UUID first = queued("idle", 0, 1, 1, PLAIN);
    UUID second = queued("idle", 0, 1, 1, PLAIN);
    UUID urgent = queued("other", 1, 1, 1, PLAIN);
    queued("idle", 0, 1, 1, PLAIN);

    assertThat(plan().changes().keySet()).containsExactly(urgent, first, second, oldest);
  }

  @Test
  void aWaitingJobKeepsOnlyTheAgentsThatItNeeds() {
    agent("card", 4, 1);
    agent("plain", 1, 0);
    var gpu = new NodeNeeds(1, 1, GI, PLAIN.estimate(), NameSet.NONE);
    gangs.add(new Gang(id(), 1, "x", 0, Instant.EPOCH, gpu.inGangOf(1), List.of("card")));
    UUID impossible = queued("x", 0, 9, 9, PLAIN);
    UUID waiting = queued("x", 0, 1, 1, gpu);
    UUID passes = queued("x", 0, 1, 1, PLAIN);
    UUID behind = queued("x", 0, 1, 1, PLAIN);

    assertThat(plan().changes()).containsExactly(Map.entry(passes, placed("plain")));
    assertThat(reasonOf(impossible))
        .isEqualTo(
            "needs 9 nodes of 1 CPU and 1Gi, but even when idle the connected agents hold only 5,"
                + " for lack of slots; add agents or ask for less");
    assertThat(reasonOf(waiting))
        .isEqualTo(
            "needs 1 node of 1 CPU, 1 GPU and 1Gi, but only 0 can be placed until other jobs end,"
                + " for lack of GPUs");
    assertThat(reasonOf(behind))
        .isEqualTo("needs 1 node of 1 CPU and 1Gi, and waits behind other jobs");
  }

  @Test
  void aJobTooLargeForAnyAgentHearsHowManyNodesWouldDo() {
    IntStream.range(0, 4).forEach(i -> agent("a" + i, 1, 0));
    var large = new NodeNeeds(1, 0, 0, new MemoryEstimate(GI, 40 * GI), NameSet.NONE);
    UUID tooFew = queued("x", 0, 2, 1, large);
    UUID enough = queued("x", 0, 3, 1, large);

    assertThat(reasonOf(tooFew))
        .isEqualTo(
            "needs 2 nodes of 1 CPU and about 21Gi, but the largest connected agent has 16Gi of"
                + " memory; 3 nodes with that much each would do");
    assertThat(plan().changes()).containsOnlyKeys(enough);
  }

  @Test
  void aGangNeverShrinksBelowWhatItsMemoryAllows() {
    agent("a", 2, 0);
    queued("x", 0, 4, 1, new NodeNeeds(1, 0, 2 * GI, new MemoryEstimate(GI, 3 * GI), NameSet.NONE));
    assertThat(plan().changes()).isEmpty();

    agent("b", 1, 0);
    assertThat(plan().changes().values()).containsExactly(placed("a", "b", "a"));
  }

  @Test
  void preemptionTakesTheLowestAndYoungestAndNoMoreThanItMust() {
    agent("a", 7, 0);
    running("x", 0, "a", "a");
    running("x", -1, "a", "a");
    UUID younger = running("x", -1, "a", "a");
    running("x", -2, "a");
    queued("y", 0, 2, 2, PLAIN);

    assertThat(plan().changes()).containsExactly(Map.entry(younger, new Change.Preempted(1, 0)));
  }

  @Test
  void nothingIsPreemptedInVain() {
    agent("a", 2, 0);
    running("x", 1, "a");
    running("x", 0, "a");
    queued("y", 1, 2, 2, PLAIN);

    assertThat(plan().changes()).isEmpty();
  }

  /** Three teams keep the queue full of small jobs, each of which ends within ten steps. */
  @Test
  void smallJobsCannotStarveALargeOne() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      Stream.of(agents, queue, gangs).forEach(List::clear);
      IntStream.range(0, 2 + random.nextInt(4))
          .forEach(i -> agent("a" + i, 1 + random.nextInt(4), 0));
      int slots = agents.stream().mapToInt(agent -> agent.capacity().slots()).sum();
      int nodes = slots - random.nextInt(slots / 2);
      Map<UUID, Integer> ends = new HashMap<>();
      UUID large = null;
      for (int step = 0; large == null || !ends.containsKey(large); step++) {
        assertThat(step).as("seed %d", seed).isLessThan(150);
        large = step == 10 ? queued("t0", 0, nodes, nodes, PLAIN) : large;
        for (String team : List.of("t0", "t1", "t2")) {
          while (queue.stream().filter(job -> job.demand().team().equals(team)).count() < 3) {
            queued(team, 0, 1, 1, PLAIN);
          }
        }
        int now = step;
        gangs.removeIf(gang -> ends.get(gang.id()) <= now);
        commit(plan()).forEach(job -> ends.put(job, now + 1 + random.nextInt(10)));
      }
    }
  }

  private Set<UUID> commit(Placement.Plan plan) {
    turns.putAll(plan.newTurns());
    for (QueuedJob job : queue) {
      if (plan.changes().get(job.id()) instanceof Change.Placed(_, List<String> hosts)) {
        gangs.add(
            new Gang(job.id(), 1, job.demand().team(), 0, Instant.EPOCH, PLAIN.inGangOf(1), hosts));
      }
    }
    queue.removeIf(job -> plan.changes().containsKey(job.id()));
    queue.replaceAll(
        job ->
            plan.holdingRoom().contains(job.id())
                ? new QueuedJob(job.id(), 1, job.demand(), null, true, "")
                : job);
    return plan.changes().keySet();
  }

  private Placement.Plan plan() {
    return Placement.plan(new Placement.Cluster(queue, agents, gangs, turns), Instant.EPOCH);
  }

  private String reasonOf(UUID job) {
    return plan().reasons().entrySet().stream()
        .filter(reason -> reason.getValue().contains(job))
        .findAny()
        .orElseThrow()
        .getKey();
  }

  private void agent(String name, int slots, int gpus) {
    agents.add(
        new AgentOffer(
            name,
            new Capacity(slots, 16, 16 * GI, gpus),
            false,
            NameSet.NONE,
            NameSet.of(NameSet.ANY_TEAM)));
  }

  private UUID queued(String team, int priority, int nodes, int minNodes, NodeNeeds needs) {
    queue.add(
        new QueuedJob(
            id(), 1, new Demand(team, priority, nodes, minNodes, needs), null, false, ""));
    return queue.getLast().id();
  }

  private UUID running(String team, int priority, String... hosts) {
    gangs.add(
        new Gang(
            id(),
            1,
            team,
            priority,
            Instant.ofEpochSecond(made),
            PLAIN.inGangOf(1),
            List.of(hosts)));
    return gangs.getLast().id();
  }

  private UUID id() {
    return new UUID(0, made++);
  }

  private static Change placed(String... hosts) {
    return new Change.Placed(1, List.of(hosts));
  }
}
