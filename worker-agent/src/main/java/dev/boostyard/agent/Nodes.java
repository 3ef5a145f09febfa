package dev.boostyard.agent;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.boostyard.agent.code.CodeRunner;
import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.api.Capacity;
import dev.boostyard.collective.ListenAddress;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.NodeId;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps the agent's processes in line with the service's list of assignments. */
final class Nodes {
  private record Started(
      StepReporter reporter, Future<?> supervision, Consumer<Assignment> update) {}

  private final Capacity machine;
  private final Gpus gpus;
  private final Outbox outbox;
  private final ServiceFiles files;
  private final AgentData data;
  private final @Nullable CodeRunner code;
  private final @Nullable SiteSettings site;
  private final Draining draining;
  private final Consumer<String> log;
  private final WarmNodes warm;
  private final ExecutorService supervisors = Executors.newVirtualThreadPerTaskExecutor();

  /** Ended nodes stay until they leave the list, so that a repeated list cannot restart them. */
  private final Map<NodeId, Started> started = new HashMap<>();

  private List<Assignment> assignments = List.of();
  private @Nullable ListenAddress listening;

  Nodes(
      Capacity machine,
      Gpus gpus,
      Outbox outbox,
      ServiceFiles files,
      AgentData data,
      @Nullable CodeRunner code,
      @Nullable SiteSettings site,
      Draining draining,
      Consumer<String> log) {
    this.machine = machine;
    this.gpus = gpus;
    this.outbox = outbox;
    this.files = files;
    this.data = data;
    this.code = code;
    this.site = site;
    this.draining = draining;
    this.log = log;
    this.warm = WarmNodes.fromEnvironment(machine.memoryBytes());
  }

  /** Sets the address of later nodes. It is known before any assignment comes. */
  synchronized void listenOn(ListenAddress address) {
    listening = address;
  }

  synchronized Set<NodeId> ids() {
    return assignments.stream().map(Assignment::getNode).collect(toSet());
  }

  synchronized void reconcile(List<Assignment> current) {
    Set<NodeId> before = ids();
    assignments = current;
    Set<NodeId> assigned = ids();
    before.stream()
        .filter(id -> !assigned.contains(id) && !started.containsKey(id))
        .forEach(id -> new StepReporter(id, outbox).stopped());
    started.forEach(
        (id, node) -> {
          if (!assigned.contains(id)) {
            node.reporter().stopped();
            node.supervision().cancel(true);
          }
        });
    started.keySet().retainAll(assigned);

    for (Assignment assignment : assignments) {
      boolean hostsTracker =
          assignment.hasFederation()
              ? NodeLaunch.isRelay(assignment)
              : assignment.getNode().getRank() == 0;
      boolean knowsTracker = hostsTracker || assignment.hasTracker();
      if (draining.hasBegun()) {
        started.computeIfAbsent(assignment.getNode(), id -> turnAway(id, draining.eviction()));
      } else if (knowsTracker || assignment.getRunsCode()) {
        started.computeIfAbsent(assignment.getNode(), _ -> start(assignment));
      }
      Started node = started.get(assignment.getNode());
      if (node != null) {
        node.update().accept(assignment);
      }
    }
  }

  private Started start(Assignment assignment) {
    SiteJob atSite = site == null ? null : new SiteJob(site, assignment, log);
    NodeFailure refusal = atSite == null ? null : atSite.admit().orElse(null);
    if (refusal != null) {
      return turnAway(assignment.getNode(), refusal);
    }
    if (atSite == null && assignment.hasFederation() && !NodeLaunch.isRelay(assignment)) {
      return turnAway(assignment.getNode(), NodeFailure.internal("the agent is no site"));
    }

    var reporter = new StepReporter(assignment.getNode(), outbox);
    var launch = new NodeLaunch(assignment, machine, requireNonNull(listening), data, atSite);
    if (!assignment.getRunsCode()) {
      var process = new NodeProcess(launch, gpus, warm, reporter, files, draining, log);
      return new Started(reporter, supervisors.submit(process::run), _ -> {});
    }
    CodeRunner runner = code;
    if (runner == null) {
      return turnAway(assignment.getNode(), NodeFailure.internal("the agent does not allow code"));
    }
    log.accept("starting " + NodeLaunch.titleOf(assignment));
    warm.endAll();
    var node = new CodeNode(launch, gpus, reporter, files, draining);
    return new Started(
        reporter, supervisors.submit(() -> runCode(node, runner, assignment)), node::update);
  }

  private void runCode(CodeNode node, CodeRunner runner, Assignment assignment) {
    warm.reserve(assignment.getNode(), assignment.getReservedBytes());
    try {
      node.run(runner);
    } finally {
      warm.release(assignment.getNode());
    }
  }

  private Started turnAway(NodeId node, NodeFailure why) {
    var reporter = new StepReporter(node, outbox);
    reporter.failed(why);
    return new Started(reporter, CompletableFuture.completedFuture(null), _ -> {});
  }

  /** Starts no more nodes, and evicts those that do not end in time. Every process is then gone. */
  void drain(Duration timeout) throws InterruptedException {
    synchronized (this) {
      draining.begin();
      reconcile(assignments);
      supervisors.shutdown();
      long running = started.values().stream().filter(node -> !node.supervision().isDone()).count();
      if (running > 0) {
        log.accept(
            "draining: nodes that run for %d s more are evicted (%d running)"
                .formatted(timeout.toSeconds(), running));
      }
    }
    try {
      boolean _ = supervisors.awaitTermination(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      synchronized (this) {
        started.values().forEach(node -> node.reporter().failed(draining.eviction()));
        supervisors.shutdownNow();
      }
      supervisors.close();
      warm.endAll();
    }
  }
}
