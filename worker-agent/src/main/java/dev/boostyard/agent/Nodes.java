package dev.boostyard.agent;

import static java.util.stream.Collectors.toSet;

import dev.boostyard.api.Capacity;
import dev.boostyard.node.NodeFailure;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.NodeId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Keeps the agent's processes in line with the service's list of assignments. */
final class Nodes {
  private record Started(StepReporter reporter, Future<?> supervision) {}

  private final Capacity machine;
  private final Outbox outbox;
  private final ServiceFiles files;
  private final AgentData data;
  private final Consumer<String> log;
  private final ExecutorService supervisors = Executors.newVirtualThreadPerTaskExecutor();

  /** Ended nodes stay until they leave the list, so that a repeated list cannot restart them. */
  private final Map<NodeId, Started> started = new HashMap<>();

  private Set<NodeId> assigned = new HashSet<>();
  private String ownAddress = "localhost";

  Nodes(Capacity machine, Outbox outbox, ServiceFiles files, AgentData data, Consumer<String> log) {
    this.machine = machine;
    this.outbox = outbox;
    this.files = files;
    this.data = data;
    this.log = log;
  }

  /** Sets the address at which the trackers of later nodes are to be reached. */
  synchronized void advertise(String address) {
    ownAddress = address;
  }

  synchronized Set<NodeId> ids() {
    return Set.copyOf(assigned);
  }

  synchronized void reconcile(List<Assignment> assignments) {
    assigned = assignments.stream().map(Assignment::getNode).collect(toSet());
    started.forEach(
        (id, node) -> {
          if (!assigned.contains(id)) {
            node.reporter().mute();
            node.supervision().cancel(true);
          }
        });
    started.keySet().retainAll(assigned);

    for (Assignment assignment : assignments) {
      boolean knowsTracker = assignment.getNode().getRank() == 0 || assignment.hasTracker();
      if (knowsTracker && !supervisors.isShutdown()) {
        started.computeIfAbsent(assignment.getNode(), _ -> start(assignment));
      }
    }
  }

  private Started start(Assignment assignment) {
    log.accept(
        "starting node-%d of job %s"
            .formatted(assignment.getNode().getRank(), assignment.getJobName()));
    var reporter = new StepReporter(assignment.getNode(), outbox);
    var process =
        new NodeProcess(new NodeLaunch(assignment, machine, ownAddress, data), reporter, files);
    return new Started(reporter, supervisors.submit(process::run));
  }

  /** Fails every node that has not ended, and waits until its process is gone. */
  void stopAll(NodeFailure cause) {
    synchronized (this) {
      started.values().forEach(node -> node.reporter().failed(cause));
      supervisors.shutdownNow();
    }
    supervisors.close();
  }
}
