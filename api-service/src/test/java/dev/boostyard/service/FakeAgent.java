package dev.boostyard.service;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.boostyard.api.ServiceInfo;
import dev.boostyard.engine.Trainer;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.AgentMessage;
import dev.boostyard.protocol.v1.AgentServiceGrpc;
import dev.boostyard.protocol.v1.ArtifactPart;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Assignments;
import dev.boostyard.protocol.v1.CheckpointPart;
import dev.boostyard.protocol.v1.Heartbeat;
import dev.boostyard.protocol.v1.Hello;
import dev.boostyard.protocol.v1.LogEntry;
import dev.boostyard.protocol.v1.Metric;
import dev.boostyard.protocol.v1.ModelPart;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.ReadBlobRequest;
import dev.boostyard.protocol.v1.ReadTrialsRequest;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.RoundFinished;
import dev.boostyard.protocol.v1.ScoredPart;
import dev.boostyard.protocol.v1.ServiceMessage;
import dev.boostyard.protocol.v1.StepFailed;
import dev.boostyard.protocol.v1.StepRunning;
import dev.boostyard.protocol.v1.StepStopped;
import dev.boostyard.protocol.v1.StepSucceeded;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Speaks the real protocol, but says only what its test tells it to. */
final class FakeAgent implements AutoCloseable {
  final Hello.Builder hello;
  @Nullable String token;

  TestService service;
  private ManagedChannel transport;
  private Channel channel;
  private StreamObserver<AgentMessage> up;
  private Inbox inbox;
  private long sequence;

  private static final class Inbox implements StreamObserver<ServiceMessage> {
    final CompletableFuture<Long> welcome = new CompletableFuture<>();
    final CompletableFuture<Status> end = new CompletableFuture<>();
    final CompletableFuture<Boolean> dismissal = new CompletableFuture<>();
    final BlockingQueue<Long> acknowledgements = new LinkedBlockingQueue<>();
    final BlockingQueue<Assignments> assignments = new LinkedBlockingQueue<>();

    @Override
    public void onNext(ServiceMessage message) {
      switch (message.getKindCase()) {
        case WELCOME -> welcome.complete(message.getWelcome().getAcknowledgedSequence());
        case ACKNOWLEDGEMENT -> acknowledgements.add(message.getAcknowledgement().getSequence());
        case DISMISSAL -> dismissal.complete(true);
        default -> assignments.add(message.getAssignments());
      }
    }

    @Override
    public void onError(Throwable cause) {
      welcome.completeExceptionally(cause);
      end.complete(Status.fromThrowable(cause));
    }

    @Override
    public void onCompleted() {
      end.complete(Status.OK);
    }
  }

  FakeAgent(TestService service, String name, int slots) {
    this.service = service;
    hello =
        Hello.newBuilder()
            .setProtocolVersion(AgentProtocol.VERSION)
            .setArithmeticVersion(Trainer.ARITHMETIC_VERSION)
            .setName(name)
            .setInstanceId(UUID.randomUUID().toString())
            .setSlots(slots)
            .setCpu(8)
            .setMemoryBytes(8L << 30);
  }

  /** Opens a stream, and returns the number of the last report that the service has. */
  long dial() throws Exception {
    close();
    Metadata headers = new Metadata();
    headers.put(AgentProtocol.AUTHORIZATION, "Bearer " + (token == null ? service.token() : token));
    int port = new Api(service).get("/info").as(ServiceInfo.class).grpcPort();
    transport =
        ManagedChannelBuilder.forAddress(service.url().getHost(), port).usePlaintext().build();
    channel =
        ClientInterceptors.intercept(transport, MetadataUtils.newAttachHeadersInterceptor(headers));
    inbox = new Inbox();
    up = AgentServiceGrpc.newStub(channel).connect(inbox);
    up.onNext(AgentMessage.newBuilder().setHello(hello).build());
    return result(inbox.welcome);
  }

  /** Waits for a list of assignments that passes a test. */
  List<Assignment> awaitAssignments(Predicate<List<Assignment>> test) throws InterruptedException {
    while (true) {
      List<Assignment> nodes = take(inbox.assignments).getNodesList();
      if (test.test(nodes)) {
        return nodes;
      }
    }
  }

  List<NodeId> awaitNodes(int count) throws InterruptedException {
    return awaitAssignments(nodes -> nodes.size() == count).stream()
        .map(Assignment::getNode)
        .toList();
  }

  /** Waits for the nodes of one attempt of one job, and of no other. */
  List<Assignment> awaitAttempt(String job, int attempt) throws InterruptedException {
    return awaitAssignments(
        nodes ->
            !nodes.isEmpty()
                && nodes.stream()
                    .allMatch(
                        node ->
                            node.getJobName().equals(job)
                                && node.getNode().getAttempt() == attempt));
  }

  /** Its connection, without its token. */
  Channel transport() {
    return transport;
  }

  void drain() throws InterruptedException {
    hello.setDraining(true);
    heartbeat(List.of());
  }

  List<CheckpointPart> readCheckpoints(NodeId node) {
    List<CheckpointPart> parts = new ArrayList<>();
    AgentServiceGrpc.newBlockingStub(channel).readCheckpoints(node).forEachRemaining(parts::add);
    return parts;
  }

  /** The next few that earlier attempts have ended. */
  List<String> readTrials(NodeId node, int after) {
    return AgentServiceGrpc.newBlockingStub(channel)
        .readTrials(ReadTrialsRequest.newBuilder().setNode(node).setAfter(after).build())
        .getTrialJsonList();
  }

  void recordPart(NodeId node, int number, long totalRows) {
    var part = ScoredPart.newBuilder().setNode(node).setNumber(number).setTotalRows(totalRows);
    var _ = AgentServiceGrpc.newBlockingStub(channel).recordPart(part.build());
  }

  void awaitDismissal() throws Exception {
    result(inbox.dismissal);
  }

  Status awaitEnd() throws Exception {
    return result(inbox.end);
  }

  void heartbeat(List<NodeId> held) throws InterruptedException {
    up.onNext(
        AgentMessage.newBuilder()
            .setHeartbeat(Heartbeat.newBuilder().addAllNodes(held).setDraining(hello.getDraining()))
            .build());
    take(inbox.acknowledgements);
  }

  /** Sends reports, and waits until they are stored. */
  void report(NodeId node, Report.Builder... reports) throws InterruptedException {
    send(node, reports);
    long stored;
    do {
      stored = take(inbox.acknowledgements);
    } while (stored < sequence);
  }

  void send(NodeId node, Report.Builder... reports) {
    for (Report.Builder report : reports) {
      up.onNext(
          AgentMessage.newBuilder()
              .setReport(report.setNode(node).setSequence(++sequence).setTimeMillis(1000))
              .build());
    }
  }

  /** Numbers the next report as if the given one had been the last. */
  void rewindTo(long sequence) {
    this.sequence = sequence;
  }

  /** Ends rank 0 well. */
  void finish(NodeId node) throws Exception {
    uploadModel(node, ServiceTestBase.modelFile());
    report(node, succeeded());
  }

  byte[] read(NodeId node, String key, long offset, long length) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    AgentServiceGrpc.newBlockingStub(channel)
        .readBlob(
            ReadBlobRequest.newBuilder()
                .setNode(node)
                .setKey(key)
                .setOffset(offset)
                .setLength(length)
                .build())
        .forEachRemaining(part -> bytes.writeBytes(part.getData().toByteArray()));
    return bytes.toByteArray();
  }

  void uploadModel(NodeId node, byte[] file) throws Exception {
    var call = AgentServiceGrpc.newBlockingV2Stub(channel).uploadModel();
    int half = file.length / 2;
    call.write(
        ModelPart.newBuilder().setNode(node).setData(ByteString.copyFrom(file, 0, half)).build());
    call.write(
        ModelPart.newBuilder()
            .setData(ByteString.copyFrom(file, half, file.length - half))
            .build());
    call.halfClose();
    call.read();
  }

  void uploadArtifact(NodeId node, String path, String text) throws Exception {
    var call = AgentServiceGrpc.newBlockingV2Stub(channel).uploadArtifact();
    call.write(
        ArtifactPart.newBuilder()
            .setNode(node)
            .setPath(path)
            .setData(ByteString.copyFromUtf8(text))
            .build());
    call.halfClose();
    call.read();
  }

  static Report.Builder running(String phase) {
    return Report.newBuilder().setRunning(StepRunning.newBuilder().setPhase(phase));
  }

  static Report.Builder log(String text) {
    return Report.newBuilder().setLog(LogEntry.newBuilder().setText(text));
  }

  static Report.Builder round(int round, double loss) {
    return Report.newBuilder()
        .setRound(
            RoundFinished.newBuilder()
                .setRound(round)
                .setTotal(100)
                .addMetrics(Metric.newBuilder().setSet("train").setName("logloss").setValue(loss)));
  }

  static Report.Builder checkpoint(int firstRound, int lastRound, String data, boolean last) {
    return Report.newBuilder()
        .setCheckpoint(
            CheckpointPart.newBuilder()
                .setFirstRound(firstRound)
                .setLastRound(lastRound)
                .setData(ByteString.copyFromUtf8(data))
                .setLast(last));
  }

  static Report.Builder stopped() {
    return Report.newBuilder().setStopped(StepStopped.getDefaultInstance());
  }

  static Report.Builder succeeded() {
    return Report.newBuilder().setSucceeded(StepSucceeded.getDefaultInstance());
  }

  static Report.Builder failed(StepFailed.Category category, String code) {
    return Report.newBuilder()
        .setFailed(
            StepFailed.newBuilder()
                .setCategory(category)
                .setCode(code)
                .setMessage("because of " + code));
  }

  private static <T> T take(BlockingQueue<T> queue) throws InterruptedException {
    return requireNonNull(queue.poll(1, TimeUnit.MINUTES), "the service sent nothing");
  }

  private static <T> T result(CompletableFuture<T> future) throws Exception {
    try {
      return future.get(1, TimeUnit.MINUTES);
    } catch (ExecutionException e) {
      throw Status.fromThrowable(e).asException();
    }
  }

  /** Drops the connection, as a process that dies does. */
  @Override
  public void close() {
    if (transport != null) {
      transport.shutdownNow();
    }
  }
}
