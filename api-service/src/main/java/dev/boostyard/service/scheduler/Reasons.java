package dev.boostyard.service.scheduler;

import dev.boostyard.api.Capacity;
import dev.boostyard.api.Quantities;
import dev.boostyard.service.jobs.checks.JobDefaults;
import dev.boostyard.service.support.Plural;
import dev.boostyard.store.jobs.CodeAuthor;
import dev.boostyard.store.queue.QueueQueries.Demand;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Says what a waiting job lacks. */
final class Reasons {
  private Reasons() {}

  /** For a job that its agents, which are given idle, could never hold. */
  static String tooLarge(Demand job, List<Host> hosts, List<Host> idle) {
    List<Host> all = hosts.stream().filter(host -> host.isFor(job)).toList();
    if (job.isFederated()) {
      return SiteFit.whyNever(job, all, idle);
    }
    if (job.withOwnAgents() != null
        && all.size() < Fit.fewestNodes(job)
        && all.size() == Fit.room(idle, Fit.largestNode(job))) {
      return "%d of its %s joined".formatted(all.size(), Plural.of(job.numNodes(), "agent"));
    }
    if (all.isEmpty()) {
      return "no agent is connected";
    }
    List<Host> serving = all.stream().filter(host -> host.serves(job.team())).toList();
    if (serving.isEmpty()) {
      return "no connected agent serves the team '%s'".formatted(job.team());
    }
    if (serving.stream().noneMatch(host -> host.runsCodeOf(job))) {
      return serving.stream().anyMatch(Host::allowsCode)
          ? "no connected agent isolates code; install bubblewrap on one. Without it, an agent runs"
              + " only the code of an admin of every team that it serves"
          : "no connected agent runs code; start one with --allow-code";
    }
    if (idle.isEmpty()) {
      return "no connected agent %shas the labels %s"
          .formatted(
              job.needs().codeAuthor() == CodeAuthor.NOBODY ? "" : "that may run this code ",
              job.needs().labels());
    }
    Capacity node = job.needs().inGangOf(job.numNodes());
    if (node.gpu() > 0 && idle.stream().allMatch(host -> host.capacity().gpu() == 0)) {
      return "needs %s, but no connected agent has a GPU".formatted(describe(job));
    }
    long largest = idle.stream().mapToLong(host -> host.capacity().memoryBytes()).max().orElse(0);
    if (node.memoryBytes() > largest) {
      return "needs %s, but the largest connected agent has %s of memory; %s"
          .formatted(
              describe(job, job.numNodes()), Quantities.formatBytes(largest), remedy(job, largest));
    }
    return "needs %s, but even when idle the connected agents hold only %d, for lack of %s; add agents or ask for less"
        .formatted(describe(job), Fit.room(idle, node), lacking(job, idle));
  }

  /** For a job that is first in line for its agents. */
  static String noRoom(Demand job, List<Host> hosts) {
    if (job.isFederated()) {
      return SiteFit.whyNotYet(job, hosts);
    }
    return "needs %s, but only %d can be placed until other jobs end, for lack of %s"
        .formatted(describe(job), Fit.room(hosts, Fit.largestNode(job)), lacking(job, hosts));
  }

  /** It holds no count that changes, since it may have to be written to thousands of jobs. */
  static String behindOthers(Demand job) {
    return "needs %s, and waits behind other jobs".formatted(describe(job));
  }

  static String preempting(Demand job) {
    return "needs %s, and jobs of a lower priority are making room".formatted(describe(job));
  }

  private static String remedy(Demand job, long largestAgent) {
    int nodes = job.needs().estimate().nodesFor(largestAgent);
    if (nodes > JobDefaults.MAX_NODES) {
      return "add a larger agent";
    }
    return job.needs().memoryBytes() > 0
        ? "ask for less"
        : "%s with that much each would do".formatted(Plural.of(nodes, "node"));
  }

  /** The resources that keep one more node off some host. */
  private static String lacking(Demand job, List<Host> hosts) {
    Capacity node = Fit.largestNode(job);
    return Arrays.stream(Host.Resource.values())
        .filter(
            resource ->
                hosts.stream().anyMatch(host -> host.roomBy(resource, node) == host.roomFor(node)))
        .map(resource -> resource.words)
        .collect(Collectors.joining(" and "));
  }

  /** Such as "3 nodes of 2 CPUs, 1 GPU and about 4Gi". */
  private static String describe(Demand job) {
    return job.isFederated() ? "a relay and its sites" : describe(job, Fit.fewestNodes(job));
  }

  private static String describe(Demand job, int nodes) {
    Capacity node = job.needs().inGangOf(nodes);
    return (nodes < job.numNodes() ? "at least " : "")
        + Plural.of(nodes, "node")
        + " of "
        + Plural.of(node.cpu(), "CPU")
        + (node.gpu() == 0 ? "" : ", " + Plural.of(node.gpu(), "GPU"))
        + (job.needs().memoryBytes() == 0 ? " and about " : " and ")
        + Quantities.formatBytes(node.memoryBytes());
  }
}
