package dev.boostyard.service.agents;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.protocol.v1.Acknowledgement;
import dev.boostyard.protocol.v1.AgentMessage;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Assignments;
import dev.boostyard.protocol.v1.Dismissal;
import dev.boostyard.protocol.v1.Heartbeat;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.ServiceMessage;
import dev.boostyard.protocol.v1.Welcome;
import dev.boostyard.service.home.DatabaseRoom;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.service.jobs.lifecycle.JobLedger;
import dev.boostyard.service.jobs.reports.RoomWaits;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.jobs.StepState;
import dev.boostyard.store.queue.ClusterQueries.LiveNode;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Component;

/**
 * One agent's stream. A thread of its own has what arrives stored, and acknowledges it. That thread
 * alone sends assignments, and reads each list just before sending it, so an older list never
 * follows a newer one.
 */
final class AgentSession {

  private static final Logger LOG = LoggerFactory.getLogger(AgentSession.class);
  private static final Duration SILENCE_CHECK = Duration.ofSeconds(5);
  private static final Duration ROOM_CHECK = Duration.ofSeconds(1);

  /** What sessions need of the service. */
  @Component
  record Services(
      Sessions sessions,
      Leases leases,
      ReportWriter writer,
      AssignmentBook book,
      JobLedger ledger,
      DatabaseRoom room,
      RoomWaits waits,
      Wakeups wakeups,
      Clock clock) {}

  private final Services services;
  private final AgentStream stream;
  private final ServerCallStreamObserver<ServiceMessage> down;
  private final Wakeups.Subscription changes;
  private final Inbox inbox;

  /** The nodes whose jobs have been told that their reports wait for room on the disk. */
  private final Set<NodeId> waitingForRoom = new HashSet<>();

  private final AtomicReference<@Nullable Heartbeat> unanswered = new AtomicReference<>();
  private final MissingNodes missing = new MissingNodes();
  private final AtomicBoolean heard = new AtomicBoolean();
  private volatile @Nullable Status end;
  private volatile Set<LiveNode> nodesSent = Set.of();
  private @Nullable Assignments sent;
  private volatile boolean dismissed;
  private volatile boolean draining;
  private volatile boolean storedDraining;
  private volatile long stored;
  private volatile Instant lastHeard;

  /** What a heartbeat with no news lists; null while the session must look at each one. */
  private @Nullable List<NodeId> expected;

  AgentSession(
      Services services,
      AgentStream stream,
      boolean draining,
      ServerCallStreamObserver<ServiceMessage> down) {
    this.services = services;
    this.stream = stream;
    this.draining = draining;
    this.storedDraining = draining;
    this.down = down;
    this.inbox = new Inbox(() -> down.request(1));
    this.lastHeard = services.clock().instant();
    this.changes = services.wakeups().subscribe(new Wakeups.AssignmentsChanged(stream.agent()));
  }

  AgentStream stream() {
    return stream;
  }

  void receive(AgentMessage message) {
    heard.set(true);
    lastHeard = services.clock().instant();
    if (message.hasReport()) {
      Report report = message.getReport();
      inbox.add(report);
      changes.nudge();
      if (report.hasTracker() || report.hasSucceeded() || report.hasFailed()) {
        services.writer().hurry();
      }
      return;
    }
    down.request(1);
    if (message.hasHeartbeat() && !answerIfNoNews(message.getHeartbeat())) {
      draining = message.getHeartbeat().getDraining();
      unanswered.set(message.getHeartbeat());
      changes.nudge();
    }
  }

  /**
   * Spares the session's thread most heartbeats. They are thus answered while it waits for a busy
   * database, and the agent does not add to the load by dialling again.
   */
  private synchronized boolean answerIfNoNews(Heartbeat heartbeat) {
    if (expected == null
        || heartbeat.getDraining() != draining
        || !heartbeat.getNodesList().containsAll(expected)) {
      return false;
    }
    acknowledge();
    return true;
  }

  private synchronized void expect(@Nullable List<NodeId> nodes) {
    expected = nodes;
  }

  private synchronized void send(ServiceMessage.Builder message) {
    down.onNext(message.build());
  }

  private void acknowledge() {
    send(
        ServiceMessage.newBuilder()
            .setAcknowledgement(Acknowledgement.newBuilder().setSequence(stored)));
  }

  /** Whether anything has arrived since the last call. */
  boolean takeHeard() {
    return heard.getAndSet(false);
  }

  /** OK means that the agent has left. */
  void end(Status why) {
    end = why;
    changes.nudge();
  }

  void dismiss() {
    dismissed = true;
    changes.signal();
  }

  void compareAssignments(Set<LiveNode> current) {
    if (!current.equals(nodesSent)) {
      changes.signal();
    }
  }

  void run() {
    try (changes) {
      stored = services.sessions().inTurn(() -> services.leases().open(stream, storedDraining));
      LOG.info("Agent {} is connected", stream.agent());
      services.sessions().add(this);
      try {
        send(
            ServiceMessage.newBuilder()
                .setWelcome(Welcome.newBuilder().setAcknowledgedSequence(stored)));
        expect(List.of());
        converse();
      } finally {
        expect(null);
        services.sessions().remove(this);
        LOG.info("Agent {} is disconnected", stream.agent());
        close();
      }
      down.onCompleted();
    } catch (DataIntegrityViolationException _) {
      down.onError(
          Status.ABORTED.withDescription("another stream has just taken this name").asException());
    } catch (InterruptedException | RuntimeException e) {
      down.onError(GrpcErrors.of(e));
    }
  }

  /** When the service ends a stream for reasons of its own, the agent keeps its whole lease. */
  private void close() {
    Status why = end;
    boolean left = why != null && !services.wakeups().isStopping();
    services
        .sessions()
        .inTurn(
            () -> {
              services.leases().close(stream, left ? Leases.TO_RECONNECT : Leases.LENGTH);
              return true;
            });
  }

  private void converse() throws InterruptedException {
    boolean changed = true;
    while (true) {
      // Read before the inbox, so that what an agent sent just before leaving is stored.
      Status why = end;
      if (why != null && !why.isOk()) {
        throw why.asRuntimeException();
      }
      if (services.wakeups().isStopping()) {
        throw Status.UNAVAILABLE.withDescription("the service is stopping").asRuntimeException();
      }
      handleInbox();
      if (services.clock().instant().isAfter(lastHeard.plus(Leases.LENGTH))) {
        throw Status.UNAVAILABLE
            .withDescription("the agent's lease has ended")
            .asRuntimeException();
      }
      if (why != null) {
        return;
      }
      if (changed || sent == null) {
        sendAssignments();
      }
      if (changed && dismissed) {
        send(ServiceMessage.newBuilder().setDismissal(Dismissal.getDefaultInstance()));
      }
      changed = changes.await(inbox.isEmpty() ? SILENCE_CHECK : ROOM_CHECK);
    }
  }

  /** A heartbeat alone needs no transaction. */
  private void handleInbox() {
    Heartbeat heartbeat = unanswered.getAndSet(null);
    boolean isHeld = !inbox.isEmpty() && services.room().isShort();
    if (isHeld) {
      holdReports();
    } else {
      waitingForRoom.clear();
    }
    if ((!inbox.isEmpty() && !isHeld) || draining != storedDraining) {
      stored = services.writer().store(() -> takeNews(isHeld ? List.of() : inbox.takeAll()));
    } else if (heartbeat == null && !inbox.isFull()) {
      return;
    }
    if (heartbeat != null) {
      checkNodes(heartbeat);
    }
    acknowledge();
  }

  /** Behind a full inbox the agent's heartbeats wait too, which must not cost it its lease. */
  private void holdReports() {
    if (inbox.isFull()) {
      heard.set(true);
      lastHeard = services.clock().instant();
    }
    for (NodeId node : sent == null ? List.<NodeId>of() : nodesOf(sent)) {
      if (waitingForRoom.add(node)) {
        services.waits().beginForReports(node);
      }
    }
  }

  private Leases.News takeNews(List<Report> reports) {
    // Read after the reports, so that no eviction is stored before the draining that caused it.
    storedDraining = draining;
    return new Leases.News(stream, reports, storedDraining);
  }

  /** An assignment that the agent has not taken on is sent again, and at last fails its attempt. */
  private void checkNodes(Heartbeat heartbeat) {
    if (sent == null) {
      return;
    }
    Instant now = services.clock().instant();
    missing.update(nodesOf(sent), heartbeat.getNodesList(), now);
    expect(missing.any() ? null : nodesOf(sent));
    for (NodeId node : missing.overdue(now)) {
      services
          .ledger()
          .apply(
              UUID.fromString(node.getJobId()),
              new Change.NodeFailed(
                  node.getAttempt(),
                  node.getRank(),
                  Change.Fault.PASSING,
                  ErrorCode.NODE_LOST.id(),
                  "agent '%s' did not take on %s".formatted(stream.agent(), stepOf(node))));
    }
    if (missing.any()) {
      sent = null;
    }
  }

  private String stepOf(NodeId node) {
    return StepState.nameOf(
        node.getRank(),
        nodesSent.stream()
            .anyMatch(
                live ->
                    live.isRelay()
                        && live.nodeRank() == node.getRank()
                        && live.jobId().toString().equals(node.getJobId())));
  }

  private static List<NodeId> nodesOf(Assignments assignments) {
    return assignments.getNodesList().stream().map(Assignment::getNode).toList();
  }

  private void sendAssignments() {
    AssignmentBook.Sheet sheet =
        services.sessions().inTurn(() -> services.book().of(stream.offer()));
    nodesSent = sheet.nodes();
    if (!sheet.assignments().equals(sent)) {
      sent = sheet.assignments();
      expect(missing.any() ? null : nodesOf(sent));
      send(ServiceMessage.newBuilder().setAssignments(sent));
    }
  }
}
