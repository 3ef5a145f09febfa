package dev.boostyard.service.agents;

import dev.boostyard.protocol.v1.Acknowledgement;
import dev.boostyard.protocol.v1.AgentMessage;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Assignments;
import dev.boostyard.protocol.v1.Heartbeat;
import dev.boostyard.protocol.v1.Hello;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.ServiceMessage;
import dev.boostyard.protocol.v1.Welcome;
import dev.boostyard.service.jobs.Change;
import dev.boostyard.service.jobs.JobLedger;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.StepState;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * One agent's stream. A thread of its own stores what has arrived in one transaction, however much
 * that is, so a busy agent costs few commits. That thread alone sends, and reads each list of
 * assignments just before sending it, so an older list never follows a newer one.
 */
final class AgentSession implements StreamObserver<AgentMessage> {
  private static final Logger LOG = LoggerFactory.getLogger(AgentSession.class);

  /** How many messages may wait here. Beyond that they wait at the agent. */
  private static final int WINDOW = 2000;

  private static final Duration SAFETY_POLL = Duration.ofSeconds(2);

  /** What sessions need of the service. */
  @Component
  record Services(
      Leases leases, AssignmentBook book, JobLedger ledger, Wakeups wakeups, Clock clock) {}

  private final Services services;
  private final ServerCallStreamObserver<ServiceMessage> down;
  private final UUID connection = UUID.randomUUID();
  private final BlockingQueue<AgentMessage> inbox = new LinkedBlockingQueue<>();
  private final MissingNodes missing = new MissingNodes();
  private volatile boolean ended;
  private Wakeups.@Nullable Subscription wakeup;
  private @Nullable Assignments sent;

  AgentSession(Services services, ServerCallStreamObserver<ServiceMessage> down) {
    this.services = services;
    this.down = down;
    // With a handler, sending on a cancelled call is dropped instead of thrown.
    down.setOnCancelHandler(this::onCompleted);
    down.disableAutoRequest();
    down.request(WINDOW);
  }

  @Override
  public void onNext(AgentMessage message) {
    if (wakeup != null) {
      inbox.add(message);
      wakeup.nudge();
    } else if (message.hasHello() && !ended) {
      Wakeups.Subscription changes =
          services
              .wakeups()
              .subscribe(new Wakeups.AssignmentsChanged(message.getHello().getName()));
      wakeup = changes;
      Thread.ofVirtual().name("agent-session").start(() -> run(message.getHello(), changes));
    } else if (!ended) {
      ended = true;
      down.onError(
          Status.INVALID_ARGUMENT.withDescription("the first message must be Hello").asException());
    }
  }

  @Override
  public void onError(Throwable cause) {
    onCompleted();
  }

  @Override
  public void onCompleted() {
    if (wakeup == null && !ended) {
      down.onCompleted();
    }
    ended = true;
    if (wakeup != null) {
      wakeup.nudge();
    }
  }

  private void run(Hello hello, Wakeups.Subscription changes) {
    try (changes) {
      long stored = services.leases().open(hello, connection);
      LOG.info("Agent {} is connected", hello.getName());
      try {
        down.onNext(
            ServiceMessage.newBuilder()
                .setWelcome(Welcome.newBuilder().setAcknowledgedSequence(stored))
                .build());
        converse(hello, changes);
      } finally {
        LOG.info("Agent {} is disconnected", hello.getName());
        if (!services.wakeups().isStopping()) {
          services.leases().close(hello, connection);
        }
      }
      down.onCompleted();
    } catch (InterruptedException | RuntimeException e) {
      down.onError(GrpcErrors.of(e));
    }
  }

  private void converse(Hello hello, Wakeups.Subscription changes) throws InterruptedException {
    Instant lastHeard = services.clock().instant();
    long nextPoll = System.nanoTime();
    boolean changed = true;
    while (true) {
      // Read before the inbox, so that what an agent sent just before leaving is stored.
      boolean last = ended;
      if (services.wakeups().isStopping()) {
        throw Status.UNAVAILABLE.withDescription("the service is stopping").asRuntimeException();
      }
      if (storeInbox(hello)) {
        lastHeard = services.clock().instant();
      } else if (services.clock().instant().isAfter(lastHeard.plus(Leases.LENGTH))) {
        throw Status.UNAVAILABLE
            .withDescription("the agent's lease has ended")
            .asRuntimeException();
      }
      if (last) {
        return;
      }
      if (changed || sent == null || System.nanoTime() - nextPoll > 0) {
        sendAssignments(hello.getName());
        nextPoll = System.nanoTime() + SAFETY_POLL.toNanos();
      }
      changed = changes.await(SAFETY_POLL);
    }
  }

  private boolean storeInbox(Hello hello) {
    List<AgentMessage> batch = new ArrayList<>();
    if (inbox.drainTo(batch) == 0) {
      return false;
    }
    down.request(batch.size());
    long stored =
        services
            .leases()
            .renew(
                hello,
                connection,
                batch.stream()
                    .filter(AgentMessage::hasReport)
                    .map(AgentMessage::getReport)
                    .toList());
    batch.reversed().stream()
        .filter(AgentMessage::hasHeartbeat)
        .findFirst()
        .ifPresent(message -> checkNodes(hello.getName(), message.getHeartbeat()));
    down.onNext(
        ServiceMessage.newBuilder()
            .setAcknowledgement(Acknowledgement.newBuilder().setSequence(stored))
            .build());
    return true;
  }

  /** An assignment that the agent has not taken on is sent again, and at last fails its job. */
  private void checkNodes(String agent, Heartbeat heartbeat) {
    if (sent == null) {
      return;
    }
    Instant now = services.clock().instant();
    missing.update(
        sent.getNodesList().stream().map(Assignment::getNode).toList(),
        heartbeat.getNodesList(),
        now);
    for (NodeId node : missing.overdue(now)) {
      services
          .ledger()
          .apply(
              UUID.fromString(node.getJobId()),
              new Change.NodeFailed(
                  node.getAttempt(),
                  node.getRank(),
                  "node_lost",
                  "agent '%s' did not take on %s"
                      .formatted(agent, StepState.nameOf(node.getRank())),
                  false));
    }
    if (missing.any()) {
      sent = null;
    }
  }

  private void sendAssignments(String agent) {
    Assignments current = services.book().of(agent);
    if (!current.equals(sent)) {
      down.onNext(ServiceMessage.newBuilder().setAssignments(current).build());
      sent = current;
    }
  }
}
