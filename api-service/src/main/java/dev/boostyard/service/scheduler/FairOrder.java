package dev.boostyard.service.scheduler;

import dev.boostyard.api.Capacity;
import dev.boostyard.store.agents.AgentOffer;
import dev.boostyard.store.agents.SiteStore;
import dev.boostyard.store.queue.QueueQueries.Gang;
import dev.boostyard.store.queue.QueueQueries.QueuedJob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Hands out queued jobs in their order: by priority; then any that agents are already kept idle
 * for; then by team, the one with the smallest share of the cluster first, or among equals the one
 * whose last turn is longest ago; then by age.
 */
final class FairOrder {
  private static final class Team {
    final Deque<Integer> places = new ArrayDeque<>();
    double cpu;
    double memory;
    double gpu;
    long lastTurn;

    /** Of the resource that it has the most of. */
    double share() {
      return Math.max(cpu, Math.max(memory, gpu));
    }
  }

  private final List<QueuedJob> queue;
  private final NavigableMap<Long, List<Integer>> classes = new TreeMap<>();
  private final Map<String, Team> teams = new HashMap<>();
  private final PriorityQueue<Team> contenders =
      new PriorityQueue<>(
          Comparator.comparingDouble(Team::share)
              .thenComparingLong(team -> team.lastTurn)
              .thenComparing(team -> team.places.getFirst()));
  private final Map<String, Long> newTurns = new HashMap<>();
  private double allCpu;
  private double allMemory;
  private double allGpu;
  private long turn;

  /** Out of the heap, since its share may be about to change. */
  private @Nullable Team current;

  FairOrder(Placement.Cluster cluster) {
    queue = cluster.queue();
    // Shares are of the shared agents.
    Set<UUID> withOwnAgents = new HashSet<>();
    for (AgentOffer agent : cluster.agents()) {
      if (agent.job() != null) {
        withOwnAgents.add(agent.job());
        continue;
      }
      if (agent.isSite()) {
        continue;
      }
      allCpu += agent.capacity().cpu();
      allMemory += (double) agent.capacity().memoryBytes();
      allGpu += agent.capacity().gpu();
    }
    for (Gang gang : cluster.gangs()) {
      if (!withOwnAgents.contains(gang.id())
          && gang.agents().stream().noneMatch(agent -> agent.startsWith(SiteStore.PREFIX))) {
        charge(gang.team(), gang.perNode(), gang.agents().size());
      }
    }
    cluster.lastTurns().forEach((name, last) -> team(name).lastTurn = last);
    turn = cluster.lastTurns().values().stream().mapToLong(last -> last).max().orElse(0);
    for (int place = 0; place < queue.size(); place++) {
      QueuedJob job = queue.get(place);
      long rank = 2L * job.demand().priority() + (job.holdsRoom() ? 1 : 0);
      classes.computeIfAbsent(rank, _ -> new ArrayList<>()).add(place);
    }
  }

  /** Null when none is left. */
  @Nullable QueuedJob next() {
    if (current != null && !current.places.isEmpty()) {
      contenders.add(current);
    }
    if (contenders.isEmpty() && !classes.isEmpty()) {
      for (int place : classes.pollLastEntry().getValue()) {
        Team team = team(queue.get(place).demand().team());
        team.places.add(place);
        if (team.places.size() == 1) {
          contenders.add(team);
        }
      }
    }
    current = contenders.poll();
    return current == null ? null : queue.get(current.places.removeFirst());
  }

  /** Counts the gang of the job that was handed out last. */
  void placed(String team, Capacity node, int nodes) {
    charge(team, node, nodes);
    team(team).lastTurn = ++turn;
    newTurns.put(team, turn);
  }

  Map<String, Long> newTurns() {
    return newTurns;
  }

  private void charge(String name, Capacity node, int nodes) {
    Team team = team(name);
    team.cpu += nodes * (node.cpu() / Math.max(allCpu, 1));
    team.memory += nodes * (node.memoryBytes() / Math.max(allMemory, 1));
    team.gpu += nodes * (node.gpu() / Math.max(allGpu, 1));
  }

  private Team team(String name) {
    return teams.computeIfAbsent(name, _ -> new Team());
  }
}
