package dev.boostyard.service.scheduler;

import dev.boostyard.api.Capacity;
import dev.boostyard.store.queue.QueueQueries.Demand;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** How a job's gang fits on some hosts. */
final class Fit {
  private Fit() {}

  static int fewestNodes(Demand job) {
    return Math.min(job.numNodes(), Math.max(job.minNodes(), job.needs().fewestNodes()));
  }

  /** One node of the job's smallest gang. */
  static Capacity largestNode(Demand job) {
    return job.needs().inGangOf(fewestNodes(job));
  }

  static long room(List<Host> hosts, Capacity node) {
    long room = 0;
    for (Host host : hosts) {
      room += host.roomFor(node);
    }
    return room;
  }

  /** The size of the largest gang that fits and that the job accepts, or 0. */
  static int largestGang(Demand job, List<Host> hosts) {
    if (job.isFederated()) {
      return SiteFit.steps(job, hosts);
    }
    int nodes = job.numNodes();
    while (nodes >= fewestNodes(job)) {
      long room = room(hosts, job.needs().inGangOf(nodes));
      if (room >= nodes) {
        return nodes;
      }
      // A smaller gang has larger nodes, so none between these two sizes can fit.
      nodes = (int) room;
    }
    return 0;
  }

  /**
   * Takes room for a gang, and returns its agents by rank. Each node goes where the gang has the
   * fewest, then where it would waste no GPUs, then where the load is least.
   */
  static List<String> spread(Demand job, int nodes, List<Host> hosts) {
    if (job.isFederated()) {
      return SiteFit.take(job, hosts);
    }
    record Candidate(Host host, int taken) {}
    Capacity node = job.needs().inGangOf(nodes);
    PriorityQueue<Candidate> candidates =
        new PriorityQueue<>(
            Comparator.comparingInt(Candidate::taken)
                .thenComparing(each -> node.gpu() == 0 && each.host().capacity().gpu() > 0)
                .thenComparingDouble(each -> each.host().load())
                .thenComparing(each -> each.host().name()));
    hosts.stream()
        .filter(host -> host.roomFor(node) > 0)
        .forEach(host -> candidates.add(new Candidate(host, 0)));
    List<String> agents = new ArrayList<>();
    while (agents.size() < nodes) {
      Candidate best = candidates.remove();
      best.host().take(node);
      agents.add(best.host().name());
      if (best.host().roomFor(node) > 0) {
        candidates.add(new Candidate(best.host(), best.taken() + 1));
      }
    }
    return agents;
  }
}
