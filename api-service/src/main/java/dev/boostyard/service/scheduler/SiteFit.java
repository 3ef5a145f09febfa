package dev.boostyard.service.scheduler;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.Capacity;
import dev.boostyard.store.agents.SiteStore;
import dev.boostyard.store.jobs.NodeNeeds;
import dev.boostyard.store.queue.QueueQueries.Demand;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** How a federated job fits: each node on its site's agent, then the relay on any other agent. */
final class SiteFit {
  private SiteFit() {}

  /** Whether the job could use a host that serves its team. Labels choose among relays' agents. */
  static boolean mayUse(Demand job, Host host) {
    return host.isSite()
        ? sitesOf(job).stream().anyMatch(site -> isAgentOf(site, host))
        : host.runsRelays() && host.has(job.needs().labels());
  }

  /** How many steps the job has if all fit, or else 0. */
  static int steps(Demand job, List<Host> hosts) {
    return fullSites(job, hosts).isEmpty() && relayHost(hosts).isPresent()
        ? sitesOf(job).size() + 1
        : 0;
  }

  /** Takes room for every step, and returns their agents. */
  static List<String> take(Demand job, List<Host> hosts) {
    List<String> agents = new ArrayList<>();
    for (String site : sitesOf(job)) {
      Host host = agentOf(site, hosts).orElseThrow();
      host.take(node(job));
      agents.add(host.name());
    }
    Host relay = relayHost(hosts).orElseThrow();
    relay.take(NodeNeeds.RELAY);
    agents.add(relay.name());
    return agents;
  }

  /** Waiting for a busy site must not keep shared agents idle, so the relay's comes last. */
  static List<Host> toReserve(Demand job, List<Host> open) {
    List<Host> hosts = new ArrayList<>(open.stream().filter(Host::isSite).toList());
    if (fullSites(job, open).isEmpty()) {
      open.stream()
          .filter(host -> !host.isSite() && host.idle().roomFor(NodeNeeds.RELAY) > 0)
          .findFirst()
          .ifPresent(hosts::add);
    }
    return hosts;
  }

  /** For a job that its agents, which are given idle, could never hold. */
  static String whyNever(Demand job, List<Host> all, List<Host> idle) {
    List<String> absent =
        sitesOf(job).stream().filter(site -> agentOf(site, all).isEmpty()).toList();
    if (!absent.isEmpty()) {
      return "waiting for %s to connect".formatted(named(absent));
    }
    List<String> closed =
        sitesOf(job).stream().filter(site -> agentOf(site, idle).isEmpty()).toList();
    if (!closed.isEmpty()) {
      return "waiting for %s to let the team '%s' train there".formatted(named(closed), job.team());
    }
    List<String> small = fullSites(job, idle);
    if (!small.isEmpty()) {
      return "resources_per_node is more than is offered by " + named(small);
    }
    return "no connected agent can run the relay; it needs one that is no site, serves the team '%s'%s"
        .formatted(
            job.team(),
            job.needs().labels().all().isEmpty()
                ? " and has a slot"
                : " and has the labels " + job.needs().labels());
  }

  static String whyNotYet(Demand job, List<Host> open) {
    List<String> busy = fullSites(job, open);
    return "waiting until other jobs leave room "
        + (busy.isEmpty() ? "for the relay" : "at " + named(busy));
  }

  private static List<String> sitesOf(Demand job) {
    return requireNonNull(job.siteNodes());
  }

  private static Capacity node(Demand job) {
    return job.needs().inGangOf(job.numNodes());
  }

  private static List<String> fullSites(Demand job, List<Host> hosts) {
    return sitesOf(job).stream()
        .filter(site -> agentOf(site, hosts).filter(host -> host.roomFor(node(job)) > 0).isEmpty())
        .toList();
  }

  private static Optional<Host> agentOf(String site, List<Host> hosts) {
    return hosts.stream().filter(host -> isAgentOf(site, host)).findAny();
  }

  private static boolean isAgentOf(String site, Host host) {
    return host.name().equals(SiteStore.PREFIX + site);
  }

  private static Optional<Host> relayHost(List<Host> hosts) {
    return hosts.stream()
        .filter(host -> !host.isSite() && host.roomFor(NodeNeeds.RELAY) > 0)
        .min(Comparator.comparingDouble(Host::load));
  }

  private static String named(List<String> sites) {
    return (sites.size() == 1 ? "the site " : "the sites ") + String.join(", ", sites);
  }
}
