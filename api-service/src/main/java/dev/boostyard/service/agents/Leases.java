package dev.boostyard.service.agents;

import dev.boostyard.api.Capacity;
import dev.boostyard.engine.Trainer;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.Hello;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.service.jobs.Change;
import dev.boostyard.service.jobs.JobLedger;
import dev.boostyard.service.jobs.NodeReports;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.AgentEntity;
import dev.boostyard.store.AgentRepository;
import dev.boostyard.store.ClusterQueries;
import dev.boostyard.store.StepState;
import io.grpc.Status;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Lets one stream at a time write for an agent, and keeps the agent's lease while it does. */
@Service
@Transactional
public class Leases {
  /** How long a silent agent keeps its nodes. */
  public static final Duration LENGTH = Duration.ofSeconds(15);

  /** How long an agent whose stream has broken has to dial again. */
  private static final Duration TO_RECONNECT = Duration.ofSeconds(5);

  private static final Duration FORGOTTEN_AFTER = Duration.ofDays(1);

  private final AgentRepository agents;
  private final ClusterQueries cluster;
  private final NodeReports reports;
  private final JobLedger ledger;
  private final Wakeups wakeups;
  private final Clock clock;

  Leases(
      AgentRepository agents,
      ClusterQueries cluster,
      NodeReports reports,
      JobLedger ledger,
      Wakeups wakeups,
      Clock clock) {
    this.agents = agents;
    this.cluster = cluster;
    this.reports = reports;
    this.ledger = ledger;
    this.wakeups = wakeups;
    this.clock = clock;
  }

  /** Hands the agent to a new stream, and returns the number of its last stored report. */
  public long open(Hello hello, UUID connection) {
    check(hello);
    Instant now = clock.instant();
    AgentEntity agent = agents.findLockedByName(hello.getName()).orElse(null);
    if (agent == null || !agent.instanceId().equals(hello.getInstanceId())) {
      if (agent != null && agent.isConnected(now)) {
        throw Status.ALREADY_EXISTS
            .withDescription(
                "another agent named '%s' is connected; choose another --name"
                    .formatted(hello.getName()))
            .asRuntimeException();
      }
      failNodesOfEarlierProcess(hello.getName());
      agent =
          agents.save(
              new AgentEntity(
                  hello.getName(),
                  hello.getInstanceId(),
                  new Capacity(hello.getSlots(), hello.getCpu(), hello.getMemoryBytes()),
                  hello.getOvercommitCpu()));
    }
    agent.renewLease(connection, now, LENGTH);
    agents.flush();
    cluster.forgetIdleAgentsNotHeardSince(now.minus(FORGOTTEN_AFTER));
    wakeups.afterCommit(new Wakeups.QueueChanged());
    return agent.acknowledgedSequence();
  }

  /** Renews the lease and stores the reports not yet stored. Returns the number of the last. */
  public long renew(Hello hello, UUID connection, List<Report> received) {
    AgentEntity agent =
        lockIfOwned(hello, connection)
            .orElseThrow(
                () ->
                    Status.ABORTED
                        .withDescription("a newer stream speaks for this agent")
                        .asRuntimeException());
    List<Report> fresh = new ArrayList<>();
    for (Report report : received) {
      if (report.getSequence() > agent.acknowledgedSequence()) {
        fresh.add(report);
        agent.acknowledge(report.getSequence());
      }
    }
    agent.renewLease(connection, clock.instant(), LENGTH);
    reports.store(hello.getName(), fresh);
    return agent.acknowledgedSequence();
  }

  public void close(Hello hello, UUID connection) {
    lockIfOwned(hello, connection)
        .ifPresent(agent -> agent.disconnect(clock.instant().plus(TO_RECONNECT)));
  }

  private Optional<AgentEntity> lockIfOwned(Hello hello, UUID connection) {
    return agents
        .findLockedByName(hello.getName())
        .filter(
            agent ->
                agent.instanceId().equals(hello.getInstanceId())
                    && agent.acceptsWritesFrom(connection));
  }

  private void failNodesOfEarlierProcess(String agent) {
    cluster.nodesOn(agent).stream()
        .sorted(Comparator.comparing(node -> node.jobId().toString()))
        .forEachOrdered(
            node ->
                ledger.apply(
                    node.jobId(),
                    Change.NodeFailed.of(
                        node,
                        "agent_lost",
                        "agent '%s' was restarted while it ran %s"
                            .formatted(agent, StepState.nameOf(node.nodeRank())))));
  }

  private static void check(Hello hello) {
    if (hello.getProtocolVersion() != AgentProtocol.VERSION
        || hello.getArithmeticVersion() != Trainer.ARITHMETIC_VERSION) {
      throw Status.FAILED_PRECONDITION
          .withDescription(
              "the agent has protocol version %d and arithmetic version %d, but the service has %d and %d; run the same release on both"
                  .formatted(
                      hello.getProtocolVersion(),
                      hello.getArithmeticVersion(),
                      AgentProtocol.VERSION,
                      Trainer.ARITHMETIC_VERSION))
          .asRuntimeException();
    }
    if (!Names.isValid(hello.getName())) {
      throw Status.INVALID_ARGUMENT
          .withDescription("the agent's name is '%s'; %s".formatted(hello.getName(), Names.RULE))
          .asRuntimeException();
    }
    if (!Names.isValid(hello.getInstanceId())
        || hello.getSlots() < 1
        || hello.getCpu() < 1
        || hello.getMemoryBytes() < 1) {
      throw Status.INVALID_ARGUMENT
          .withDescription("an agent needs an instance id, and slots, CPU and memory above 0")
          .asRuntimeException();
    }
  }
}
