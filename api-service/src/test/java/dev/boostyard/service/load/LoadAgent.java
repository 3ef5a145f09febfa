package dev.boostyard.service.load;

import com.google.protobuf.ByteString;
import dev.boostyard.engine.Trainer;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.AgentMessage;
import dev.boostyard.protocol.v1.AgentServiceGrpc;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.CheckpointPart;
import dev.boostyard.protocol.v1.Heartbeat;
import dev.boostyard.protocol.v1.Hello;
import dev.boostyard.protocol.v1.LogEntry;
import dev.boostyard.protocol.v1.Metric;
import dev.boostyard.protocol.v1.ModelPart;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.RoundFinished;
import dev.boostyard.protocol.v1.ServiceMessage;
import dev.boostyard.protocol.v1.StepRunning;
import dev.boostyard.protocol.v1.StepSucceeded;
import dev.boostyard.protocol.v1.TrackerAddress;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.StatusException;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Speaks the real protocol on a connection of its own, but trains nothing. */
final class LoadAgent implements StreamObserver<ServiceMessage>, AutoCloseable {
  /** Its rank 0 starts by logging more than any socket's buffers hold, and never ends. */
  static final String FLOODING_JOB = "flood";

  private static final int FLOOD_LINES = 1000;
  private static final int SHORTEST_JOB_ROUNDS = 30;
  private static final int LONGEST_JOB_ROUNDS = 180;
  private static final ByteString CHECKPOINT = ByteString.copyFrom(randomBytes(8 << 10));

  /** What all agents share. */
  record Fleet(
      ByteString model,
      Map<String, String> teamOfRunningJob,
      AtomicLong completed,
      AtomicLong dropped) {}

  private static final class Node {
    final Assignment assignment;
    final int rounds;
    int round;

    Node(Assignment assignment) {
      this.assignment = assignment;
      // The same for all ranks, without their talking.
      rounds =
          assignment.getJobName().equals(FLOODING_JOB)
              ? Integer.MAX_VALUE
              : new SplittableRandom(assignment.getJobName().hashCode())
                  .nextInt(SHORTEST_JOB_ROUNDS, LONGEST_JOB_ROUNDS);
    }
  }

  private final Fleet fleet;
  private final ManagedChannel channel;
  private final AgentServiceGrpc.AgentServiceStub stub;
  private final StreamObserver<AgentMessage> up;
  private final Map<NodeId, Node> nodes = new HashMap<>();
  private long sequence;
  private boolean ended;

  LoadAgent(String name, int port, String token, Fleet fleet) {
    this.fleet = fleet;
    Metadata headers = new Metadata();
    headers.put(AgentProtocol.AUTHORIZATION, "Bearer " + token);
    channel =
        ManagedChannelBuilder.forAddress("127.0.0.1", port).usePlaintext().directExecutor().build();
    stub =
        AgentServiceGrpc.newStub(channel)
            .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
    up = stub.connect(this);
    up.onNext(
        AgentMessage.newBuilder()
            .setHello(
                Hello.newBuilder()
                    .setProtocolVersion(AgentProtocol.VERSION)
                    .setArithmeticVersion(Trainer.ARITHMETIC_VERSION)
                    .setName(name)
                    .setInstanceId(name)
                    .setSlots(1)
                    .setCpu(8)
                    .setMemoryBytes(32L << 30))
            .build());
  }

  /** Call it once a second: a heartbeat, and a round of each node. */
  synchronized void tick() {
    if (!ended) {
      up.onNext(
          AgentMessage.newBuilder()
              .setHeartbeat(Heartbeat.newBuilder().addAllNodes(nodes.keySet()))
              .build());
      nodes.forEach(this::train);
    }
  }

  private void train(NodeId id, Node node) {
    if (node.round++ >= node.rounds) {
      return;
    }
    if (id.getRank() == 0) {
      // Followers read from the line how late it is.
      log(id, "sent at " + System.nanoTime());
      report(
          id,
          Report.newBuilder()
              .setRound(
                  RoundFinished.newBuilder()
                      .setRound(node.round)
                      .setTotal(node.rounds)
                      .addMetrics(
                          Metric.newBuilder()
                              .setSet("train")
                              .setName("logloss")
                              .setValue(1.0 / node.round))));
      if (node.round % 2 == 0) {
        report(
            id,
            Report.newBuilder()
                .setCheckpoint(
                    CheckpointPart.newBuilder()
                        .setFirstRound(node.round - 1)
                        .setLastRound(node.round)
                        .setData(CHECKPOINT)
                        .setLast(true)));
      }
    }
    if (node.round == node.rounds) {
      Thread.startVirtualThread(() -> finish(id, node));
    }
  }

  private void finish(NodeId id, Node node) {
    if (id.getRank() == 0) {
      fleet.teamOfRunningJob().remove(node.assignment.getJobName());
      try {
        var upload = AgentServiceGrpc.newBlockingV2Stub(stub.getChannel()).uploadModel();
        upload.write(ModelPart.newBuilder().setNode(id).setData(fleet.model()).build());
        upload.halfClose();
        upload.read();
        fleet.completed().incrementAndGet();
      } catch (InterruptedException | StatusException e) {
        onError(e);
      }
    }
    report(id, Report.newBuilder().setSucceeded(StepSucceeded.getDefaultInstance()));
  }

  @Override
  public synchronized void onNext(ServiceMessage message) {
    if (message.hasAssignments()) {
      List<Assignment> assigned = message.getAssignments().getNodesList();
      nodes.keySet().retainAll(assigned.stream().map(Assignment::getNode).toList());
      assigned.forEach(
          assignment -> nodes.computeIfAbsent(assignment.getNode(), _ -> start(assignment)));
    }
  }

  private Node start(Assignment assignment) {
    NodeId id = assignment.getNode();
    report(id, Report.newBuilder().setRunning(StepRunning.newBuilder().setPhase("boosting")));
    if (id.getRank() == 0) {
      report(
          id,
          Report.newBuilder()
              .setTracker(TrackerAddress.newBuilder().setHost("127.0.0.1").setPort(1)));
      if (assignment.getJobName().equals(FLOODING_JOB)) {
        IntStream.range(0, FLOOD_LINES).forEach(_ -> log(id, "x".repeat(16_000)));
      } else {
        fleet.teamOfRunningJob().put(assignment.getJobName(), assignment.getTeam());
      }
    }
    return new Node(assignment);
  }

  private void log(NodeId id, String text) {
    report(id, Report.newBuilder().setLog(LogEntry.newBuilder().setText(text)));
  }

  private synchronized void report(NodeId id, Report.Builder report) {
    if (!ended) {
      report.setNode(id).setSequence(++sequence).setTimeMillis(System.currentTimeMillis());
      up.onNext(AgentMessage.newBuilder().setReport(report).build());
    }
  }

  @Override
  public synchronized void onError(Throwable cause) {
    if (!ended) {
      ended = true;
      fleet.dropped().incrementAndGet();
      System.err.println("an agent was dropped: " + cause.getMessage());
    }
  }

  @Override
  public void onCompleted() {
    onError(new IOException("the service closed the stream"));
  }

  @Override
  public void close() {
    synchronized (this) {
      ended = true;
    }
    channel.shutdownNow();
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    new Random(0).nextBytes(bytes);
    return bytes;
  }
}
