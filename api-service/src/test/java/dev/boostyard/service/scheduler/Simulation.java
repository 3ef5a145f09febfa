package dev.boostyard.service.scheduler;

import dev.boostyard.api.Capacity;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.StepStatus;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.service.jobs.lifecycle.Change.Fault;
import dev.boostyard.service.scheduler.SimulatedAgent.Condition;
import dev.boostyard.service.scheduler.SimulatedAgent.Node;
import dev.boostyard.service.scheduler.SimulatedAgent.NodeKey;
import dev.boostyard.service.scheduler.SimulatedService.JobRow;
import dev.boostyard.store.NameSet;
import dev.boostyard.store.agents.AgentOffer;
import dev.boostyard.store.jobs.JobState;
import dev.boostyard.store.jobs.MemoryEstimate;
import dev.boostyard.store.jobs.NodeNeeds;
import dev.boostyard.store.queue.QueueQueries.Demand;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;

/**
 * One cluster's life, drawn from a seed: a minute of faults, and then calm until every job ends.
 */
final class Simulation {
  private static final Duration TICK = Duration.ofMillis(500);
  private static final int STORMY_TICKS = 120;
  private static final int CALM_TICKS = 2000;
  private static final List<String> TEAMS = List.of("red", "green", "blue");

  private final Random random;
  private final SimulatedService service;
  private final List<SimulatedAgent> agents = new ArrayList<>();
  private Instant serviceUpSince = Instant.EPOCH;
  private int serviceDownFor;
  private Runnable uncommittedPlan = () -> {};

  Simulation(long seed, Set<String> seen) {
    random = new Random(new SplittableRandom(seed).nextLong());
    service = new SimulatedService(seen);
    for (int i = 2 + random.nextInt(4); i > 0; i--) {
      var capacity =
          new Capacity(between(1, 4), between(2, 6), (long) between(2, 8) << 30, between(0, 1));
      agents.add(
          new SimulatedAgent(
              service,
              new AgentOffer(
                  "agent-" + i,
                  capacity,
                  oneIn(5),
                  oneIn(2) ? NameSet.of("zone=a") : NameSet.NONE,
                  NameSet.of(oneIn(5) ? any(TEAMS) : NameSet.ANY_TEAM))));
    }
  }

  Collection<JobRow> run() {
    for (int tick = 0; tick < STORMY_TICKS; tick++) {
      if (oneIn(10)) {
        submit();
      }
      if (oneIn(4)) {
        injectFault();
      }
      if (oneIn(30) && serviceDownFor == 0 && !service.jobs.isEmpty()) {
        actAsUser(any(List.copyOf(service.jobs.values())));
      }
      tick(true);
    }
    agents.forEach(agent -> agent.revive(serviceDownFor == 0));
    for (JobRow job : service.jobs.values()) {
      service.apply(
          job.id,
          new Change.Resumed(job.attempt(), job.demand().numNodes(), job.demand().minNodes()));
    }
    for (int tick = 0;
        !service.jobs.values().stream().allMatch(job -> job.state.status().isFinal());
        tick++) {
      Invariants.check(tick < CALM_TICKS, "every job ends", tick < CALM_TICKS ? "" : unfinished());
      tick(false);
    }
    return service.jobs.values();
  }

  private void tick(boolean stormy) {
    service.now = service.now.plus(TICK);
    train();
    if (serviceDownFor > 0) {
      serviceDownFor--;
      serviceUpSince = service.now;
      return;
    }
    uncommittedPlan.run();
    for (SimulatedAgent agent : agents) {
      if (agent.condition == Condition.WELL && !(stormy && oneIn(3))) {
        agent.talk(stormy ? between(0, 6) : Integer.MAX_VALUE);
      }
    }
    service.checkDeadlines();
    agents.forEach(this::checkLossIsNoticed);
    uncommittedPlan = service.plan();
  }

  /**
   * Within 2 s for a closed stream, and else within 20 s, of time in which the service listened.
   */
  private void checkLossIsNoticed(SimulatedAgent agent) {
    if (agent.condition == Condition.WELL) {
      return;
    }
    boolean sawItClose = !agent.row.hasStream && agent.row.lastHeard.isAfter(serviceUpSince);
    Instant since = Collections.max(List.of(agent.conditionSince, serviceUpSince));
    Invariants.check(
        service.now.isBefore(since.plusSeconds(sawItClose ? 2 : 20)) || agent.assigned().isEmpty(),
        "a lost agent is noticed in time",
        agent.row.offer);
  }

  /** A gang trains a round if all its nodes are at work, and breaks up if one has gone. */
  private void train() {
    Map<NodeKey, SimulatedAgent> hosts = new LinkedHashMap<>();
    agents.forEach(agent -> agent.nodes.keySet().forEach(key -> hosts.put(key, agent)));
    hosts.forEach(
        (key, agent) -> {
          if (agent.condition == Condition.WELL && agent.nodes.get(key).running) {
            work(key, agent, hosts);
          }
        });
  }

  private void work(NodeKey key, SimulatedAgent agent, Map<NodeKey, SimulatedAgent> hosts) {
    JobRow job = service.jobs.get(key.job());
    Node node = agent.nodes.get(key);
    if (node.round >= job.rounds) {
      node.running = false;
      node.succeeded = true;
      agent.report(key, new Change.NodeSucceeded(key.attempt(), key.rank()), 0);
      return;
    }
    if (job.attempt() != key.attempt()) {
      agent.fail(key, Fault.LOST_PEER, "peer_lost");
      return;
    }
    List<Node> gang = new ArrayList<>();
    for (int rank = 0; rank < job.state.steps().size(); rank++) {
      NodeKey peerKey = new NodeKey(key.job(), key.attempt(), rank);
      SimulatedAgent host = hosts.get(peerKey);
      Node peer = host == null ? null : host.nodes.get(peerKey);
      boolean gone =
          peer == null
              ? job.state.steps().get(rank).status() != StepStatus.PENDING
              : !peer.running && !peer.succeeded;
      if (gone) {
        agent.fail(key, Fault.LOST_PEER, "peer_lost");
        return;
      }
      if (peer == null || host.condition != Condition.WELL) {
        return;
      }
      gang.add(peer);
    }
    if (job.hasBadData && key.rank() == gang.size() - 1) {
      agent.fail(key, Fault.PERMANENT, "invalid_data");
    } else if (key.rank() == 0 && !job.hasBadData) {
      gang.forEach(peer -> peer.round++);
      if (node.round % 4 == 0) {
        agent.report(key, new Change.Checkpointed(key.attempt()), node.round);
      }
    }
  }

  private void injectFault() {
    SimulatedAgent agent = any(agents);
    switch (random.nextInt(12)) {
      case 0 -> agent.kill(serviceDownFor == 0 && !oneIn(4));
      case 1 -> agent.freeze();
      case 2 -> agent.drain();
      case 3, 4 -> agent.repeat(between(1, 8));
      case 5, 6 ->
          agent.nodes.keySet().stream()
              .filter(key -> agent.nodes.get(key).running)
              .findFirst()
              .ifPresent(key -> agent.fail(key, Fault.PASSING, "node_died"));
      case 7 -> {
        if (oneIn(3)) {
          serviceDownFor = between(1, 40);
          uncommittedPlan = () -> {};
          service.restart();
        }
      }
      default -> {
        // A new process registers under the scheduler's lock, so no plan is open meanwhile.
        uncommittedPlan = () -> {};
        agent.revive(serviceDownFor == 0);
      }
    }
  }

  private void actAsUser(JobRow job) {
    int nodes = between(1, job.submitted.numNodes());
    if (job.state.status() == JobStatus.SUSPENDED) {
      // Never to a size that the cluster cannot hold, or the job would rightly wait for ever.
      int fewest = Math.min(nodes, job.submitted.minNodes());
      var resized = new Demand(job.submitted.team(), 0, nodes, fewest, job.submitted.needs());
      if (fitsWhenIdle(resized)) {
        service.apply(job.id, new Change.Resumed(job.attempt(), nodes, fewest));
      }
    } else {
      service.apply(
          job.id,
          oneIn(4) ? new Change.Cancelled(job.attempt()) : new Change.Suspended(job.attempt()));
    }
  }

  private void submit() {
    var needs =
        new NodeNeeds(
            between(1, 2),
            oneIn(6) ? 1 : 0,
            oneIn(4) ? 2L << 30 : 0,
            new MemoryEstimate(256 << 20, (long) between(0, 3) << 29),
            oneIn(5) ? NameSet.of("zone=a") : NameSet.NONE);
    int nodes = between(1, 5);
    var demand =
        new Demand(
            any(TEAMS),
            oneIn(3) ? between(-1, 1) : 0,
            nodes,
            oneIn(2) ? nodes : between(1, nodes),
            needs);
    Instant deadline =
        oneIn(10) || !fitsWhenIdle(demand) ? service.now.plusSeconds(between(5, 40)) : null;
    var terms =
        new JobState.Terms(nodes, demand.minNodes(), oneIn(4) ? between(1, 2) : 50, deadline);
    UUID id = new UUID(0, service.jobs.size());
    service.jobs.put(id, new JobRow(id, demand, terms, between(1, 30), oneIn(12)));
  }

  /** Worked out apart from the scheduler, which must therefore find a place for such a job. */
  private boolean fitsWhenIdle(Demand job) {
    for (int nodes = job.minNodes(); nodes <= job.numNodes(); nodes++) {
      Capacity node = job.needs().inGangOf(nodes);
      long room = 0;
      for (SimulatedAgent agent : agents) {
        AgentOffer offer = agent.row.offer;
        if (offer.teams().includesTeam(job.team())
            && offer.labels().all().containsAll(job.needs().labels().all())) {
          Capacity has = offer.capacity();
          int byCpu = offer.overcommitsCpu() ? has.slots() : has.cpu() / node.cpu();
          int byGpu = node.gpu() == 0 ? has.slots() : has.gpu();
          room +=
              Math.min(
                  Math.min(has.slots(), has.memoryBytes() / node.memoryBytes()),
                  Math.min(byCpu, byGpu));
        }
      }
      if (room >= nodes) {
        return true;
      }
    }
    return false;
  }

  private List<String> unfinished() {
    return service.jobs.values().stream()
        .filter(job -> !job.state.status().isFinal())
        .map(job -> job.state + ": " + job.reason)
        .toList();
  }

  private int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  private boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
