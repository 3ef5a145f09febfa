package dev.boostyard.service.scheduler;

import dev.boostyard.api.Capacity;
import dev.boostyard.api.Quantities;
import dev.boostyard.service.jobs.Change;
import dev.boostyard.store.ClusterQueries.QueuedJob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** Decides where queued gangs go, as a pure function. */
final class Placement {
  /** A connected agent, and what its nodes have reserved. */
  record Host(String name, Capacity capacity, Capacity used, boolean overcommitsCpu) {
    /** How many more nodes of a job it could take. */
    int roomFor(QueuedJob job) {
      long nodes = capacity.slots() - (long) used.slots();
      if (!overcommitsCpu) {
        nodes = Math.min(nodes, (capacity.cpu() - used.cpu()) / job.cpu());
      }
      if (job.memoryBytes() > 0) {
        nodes = Math.min(nodes, (capacity.memoryBytes() - used.memoryBytes()) / job.memoryBytes());
      }
      return (int) Math.clamp(nodes, 0, job.numNodes());
    }

    Host withNodeOf(QueuedJob job) {
      return new Host(
          name,
          capacity,
          new Capacity(
              used.slots() + 1, used.cpu() + job.cpu(), used.memoryBytes() + job.memoryBytes()),
          overcommitsCpu);
    }

    Host idle() {
      return new Host(name, capacity, new Capacity(0, 0, 0), overcommitsCpu);
    }

    double load() {
      return used.slots() / (double) capacity.slots();
    }
  }

  private Placement() {}

  /**
   * Gives each job, oldest first, its agents or a reason to wait. A job that is waiting for room
   * holds back those behind it, or small jobs could starve it. One that no room would help does
   * not.
   */
  static Map<UUID, Change> plan(List<QueuedJob> queue, List<Host> connected) {
    List<Host> hosts = new ArrayList<>(connected);
    List<Host> idle = connected.stream().map(Host::idle).toList();
    Map<UUID, Change> plan = new LinkedHashMap<>();
    boolean blocked = false;
    for (QueuedJob job : queue) {
      String reason;
      if (hosts.isEmpty()) {
        reason = "no agent is connected";
      } else if (room(idle, job) < job.numNodes()) {
        reason =
            "needs %s, but the connected agents hold only %d even when idle; add agents or ask for less"
                .formatted(describe(job), room(idle, job));
      } else if (blocked) {
        reason = "an older job is waiting for room";
      } else if (room(hosts, job) < job.numNodes()) {
        reason =
            "needs %s, and %d can be placed until other jobs end"
                .formatted(describe(job), room(hosts, job));
        blocked = true;
      } else {
        plan.put(job.id(), new Change.Placed(job.attempt(), spread(job, hosts)));
        continue;
      }
      plan.put(job.id(), new Change.Waiting(job.attempt(), reason));
    }
    return plan;
  }

  private static int room(List<Host> hosts, QueuedJob job) {
    return hosts.stream().mapToInt(host -> host.roomFor(job)).sum();
  }

  /** Each rank goes where the gang has the fewest nodes, and then where the load is least. */
  private static List<String> spread(QueuedJob job, List<Host> hosts) {
    int[] taken = new int[hosts.size()];
    Comparator<Integer> preference =
        Comparator.<Integer>comparingInt(i -> taken[i])
            .thenComparingDouble(i -> hosts.get(i).load())
            .thenComparing(i -> hosts.get(i).name());
    List<String> agents = new ArrayList<>();
    while (agents.size() < job.numNodes()) {
      int best =
          IntStream.range(0, hosts.size())
              .filter(i -> hosts.get(i).roomFor(job) > 0)
              .boxed()
              .min(preference)
              .orElseThrow();
      taken[best]++;
      hosts.set(best, hosts.get(best).withNodeOf(job));
      agents.add(hosts.get(best).name());
    }
    return agents;
  }

  private static String describe(QueuedJob job) {
    return "%d node%s of %d CPU%s"
        .formatted(
            job.numNodes(),
            job.numNodes() == 1 ? "" : "s",
            job.cpu(),
            job.memoryBytes() == 0 ? "" : " and " + Quantities.formatBytes(job.memoryBytes()));
  }
}
