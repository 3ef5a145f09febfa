package dev.boostyard.service.scheduler;

import dev.boostyard.service.agents.Leases;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.service.jobs.lifecycle.Change.Fault;
import dev.boostyard.store.agents.AgentOffer;
import dev.boostyard.store.queue.ClusterQueries.LiveNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** An agent process and its nodes. Its reports stay in order, but may be late or come twice. */
final class SimulatedAgent {
  enum Condition {
    WELL,
    FROZEN,
    DEAD
  }

  /** Stored with a checkpoint's round, if it is one. */
  private record Report(UUID job, Change change, int checkpointRound) {}

  /** One rank of one attempt. */
  record NodeKey(UUID job, int attempt, int rank) {}

  /** A node's process. */
  static final class Node {
    int round;
    boolean running = true;
    boolean succeeded;
  }

  final SimulatedService.AgentRow row;
  final Map<NodeKey, Node> nodes = new LinkedHashMap<>();
  Condition condition = Condition.WELL;
  Instant conditionSince = Instant.EPOCH;

  private final SimulatedService service;
  private final List<Report> outbox = new ArrayList<>();
  private int delivered;
  private boolean draining;
  private boolean newProcess;

  SimulatedAgent(SimulatedService service, AgentOffer offer) {
    this.service = service;
    this.row = new SimulatedService.AgentRow(offer);
    service.agents.put(offer.name(), row);
  }

  void freeze() {
    if (condition == Condition.WELL) {
      become(Condition.FROZEN);
    }
  }

  void kill(boolean serviceSeesIt) {
    if (condition == Condition.DEAD) {
      return;
    }
    become(Condition.DEAD);
    nodes.clear();
    outbox.clear();
    delivered = 0;
    if (serviceSeesIt) {
      row.hasStream = false;
      row.leaseEnds =
          Collections.min(List.of(row.leaseEnds, service.now.plus(Leases.TO_RECONNECT)));
    }
  }

  void drain() {
    draining = true;
  }

  /** Thaws it, or starts a new process. */
  void revive(boolean serviceIsUp) {
    if (draining) {
      kill(serviceIsUp);
    }
    newProcess |= condition == Condition.DEAD;
    draining = false;
    become(Condition.WELL);
  }

  void report(NodeKey node, Change change, int checkpointRound) {
    outbox.add(new Report(node.job(), change, checkpointRound));
  }

  void fail(NodeKey node, Fault fault, String code) {
    nodes.get(node).running = false;
    report(node, new Change.NodeFailed(node.attempt(), node.rank(), fault, code, code), 0);
  }

  /** Sends the last few reports again. */
  void repeat(int reports) {
    delivered = Math.max(0, delivered - reports);
  }

  /** One exchange on the stream: a heartbeat and reports up, the list of assignments down. */
  void talk(int mostReports) {
    if (newProcess) {
      newProcess = false;
      for (LiveNode node : assigned()) {
        service.apply(
            node.jobId(), Change.NodeFailed.withAgent(node, row.draining, "was restarted"));
      }
    }
    row.hasStream = true;
    row.draining = draining;
    row.lastHeard = service.now;
    row.leaseEnds = service.now.plus(Leases.LENGTH);
    for (int i = 0; i < mostReports && delivered < outbox.size(); i++) {
      Report report = outbox.get(delivered++);
      SimulatedService.JobRow job = service.jobs.get(report.job());
      if (job.attempt() == report.change().attempt()) {
        job.checkpointRound = Math.max(job.checkpointRound, report.checkpointRound());
      }
      service.apply(report.job(), report.change());
    }
    reconcile();
  }

  List<LiveNode> assigned() {
    return service.liveNodes().stream()
        .filter(node -> node.agent().equals(row.offer.name()))
        .toList();
  }

  private void reconcile() {
    List<NodeKey> keys =
        assigned().stream()
            .map(node -> new NodeKey(node.jobId(), node.attempt(), node.nodeRank()))
            .toList();
    nodes.keySet().retainAll(keys);
    for (NodeKey key : keys) {
      if (!nodes.containsKey(key)) {
        Node node = new Node();
        node.round = service.jobs.get(key.job()).checkpointRound;
        nodes.put(key, node);
        report(key, new Change.NodeRunning(key.attempt(), key.rank(), "boosting"), 0);
      }
      if (draining && nodes.get(key).running) {
        fail(key, Fault.EVICTION, "agent_stopping");
      }
    }
  }

  private void become(Condition next) {
    condition = next;
    conditionSince = service.now;
  }
}
