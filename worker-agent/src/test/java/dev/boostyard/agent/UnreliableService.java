package dev.boostyard.agent;

import com.google.protobuf.ByteString;
import dev.boostyard.agent.ServiceLocator.Endpoint;
import dev.boostyard.protocol.v1.Acknowledgement;
import dev.boostyard.protocol.v1.AgentMessage;
import dev.boostyard.protocol.v1.AgentServiceGrpc;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Assignments;
import dev.boostyard.protocol.v1.Blob;
import dev.boostyard.protocol.v1.BlobPart;
import dev.boostyard.protocol.v1.CheckpointPart;
import dev.boostyard.protocol.v1.DatasetFiles;
import dev.boostyard.protocol.v1.ModelPart;
import dev.boostyard.protocol.v1.ModelReceived;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.ReadBlobRequest;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.ServiceMessage;
import dev.boostyard.protocol.v1.Welcome;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.testing.Checkout;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Assigns one node, and breaks every call: the agent's stream before it is welcomed and then after
 * each few reports, with none acknowledged; a blob after each part; the first read of checkpoints
 * midway; the first upload at its end.
 */
final class UnreliableService extends AgentServiceGrpc.AgentServiceImplBase
    implements AutoCloseable {
  static final int ROUNDS = 20;
  static final Path DATA = Checkout.root().resolve("examples/churn.csv");
  static final String SPEC =
      """
      {"data": {"train": "d", "label": "churned", "ignore": ["customer_id"]},
       "params": {"subsample": 0.8, "eval_metric": ["auc"]}, "num_boost_round": %d}\
      """
          .formatted(ROUNDS);

  private static final int REPORTS_PER_STREAM = 9;
  private static final int BYTES_PER_CALL = 60_000;

  private final Status breakage;
  private final Map<String, byte[]> blobs;
  private final Server server;
  private final List<Report> reports = new CopyOnWriteArrayList<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final AtomicInteger streams = new AtomicInteger();
  private final AtomicInteger uploads = new AtomicInteger();
  private final AtomicInteger checkpointsSent = new AtomicInteger();
  private final CountDownLatch reported = new CountDownLatch(1);
  private volatile List<byte[]> checkpoints = List.of();
  private volatile boolean breaksStreams = true;
  private volatile boolean heardOfDraining;
  private volatile ByteString model = ByteString.EMPTY;

  UnreliableService(Status breakage) throws IOException {
    this.breakage = breakage;
    blobs =
        Map.of("source", Files.readAllBytes(DATA), "scan", DataReader.of(DATA).scan().toBytes());
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    server = NettyServerBuilder.forAddress(address).addService(this).build().start();
  }

  Endpoint endpoint() {
    return new Endpoint("127.0.0.1", server.getPort(), "token", false, null);
  }

  /** Takes one checkpoint for each round. */
  void resumeFrom(List<byte[]> earlier) {
    checkpoints = earlier;
  }

  void stopBreakingStreams() {
    breaksStreams = false;
  }

  int streams() {
    return streams.get();
  }

  boolean heardOfDraining() {
    return heardOfDraining;
  }

  void awaitFirstReport() throws InterruptedException {
    reported.await();
  }

  List<Report> awaitOutcome() throws InterruptedException {
    ended.await();
    return reports;
  }

  byte[] model() {
    return model.toByteArray();
  }

  private Assignment assignment() {
    var files =
        DatasetFiles.newBuilder()
            .setFilename("churn.csv")
            .setSource(blob("source"))
            .setScan(blob("scan"));
    return Assignment.newBuilder()
        .setNode(NodeId.newBuilder().setJobId("job").setAttempt(1))
        .setGangSize(1)
        .setSpecJson(SPEC)
        .setResumeRound(checkpoints.size())
        .putDatasets("d", files.build())
        .build();
  }

  private Blob blob(String key) {
    return Blob.newBuilder().setKey(key).setSizeBytes(blobs.get(key).length).build();
  }

  /** Receives the messages of one call. */
  private abstract static class Listener<T> implements StreamObserver<T> {
    @Override
    public void onError(Throwable failure) {}

    @Override
    public void onCompleted() {}
  }

  @Override
  public StreamObserver<AgentMessage> connect(StreamObserver<ServiceMessage> agent) {
    return new Listener<>() {
      private int reportsLeft = streams.incrementAndGet() == 1 ? 0 : REPORTS_PER_STREAM;

      @Override
      public void onNext(AgentMessage message) {
        if (message.getHeartbeat().getDraining()) {
          heardOfDraining = true;
        }
        if (reportsLeft == 0) {
          agent.onError(breakage.asException());
          reportsLeft--;
        } else if (message.hasHello()) {
          var welcome = Welcome.newBuilder().setAcknowledgedSequence(reports.size());
          agent.onNext(ServiceMessage.newBuilder().setWelcome(welcome).build());
          var nodes = Assignments.newBuilder().addNodes(assignment());
          agent.onNext(ServiceMessage.newBuilder().setAssignments(nodes).build());
        } else if (message.hasReport() && reportsLeft > 0) {
          reportsLeft -= breaksStreams ? 1 : 0;
          reports.add(message.getReport());
          reported.countDown();
          if (!breaksStreams) {
            var stored = Acknowledgement.newBuilder().setSequence(reports.size());
            agent.onNext(ServiceMessage.newBuilder().setAcknowledgement(stored).build());
          }
          if (message.getReport().hasSucceeded() || message.getReport().hasFailed()) {
            ended.countDown();
          }
        }
      }
    };
  }

  @Override
  public void readBlob(ReadBlobRequest request, StreamObserver<BlobPart> agent) {
    int length = (int) Math.min(request.getLength(), BYTES_PER_CALL);
    ByteString data =
        ByteString.copyFrom(blobs.get(request.getKey()), (int) request.getOffset(), length);
    agent.onNext(BlobPart.newBuilder().setData(data).build());
    agent.onError(breakage.asException());
  }

  @Override
  public void readCheckpoints(NodeId node, StreamObserver<CheckpointPart> agent) {
    for (byte[] checkpoint : checkpoints) {
      ByteString bytes = ByteString.copyFrom(checkpoint);
      agent.onNext(CheckpointPart.newBuilder().setData(bytes.substring(0, 10)).build());
      agent.onNext(CheckpointPart.newBuilder().setData(bytes.substring(10)).setLast(true).build());
      if (checkpointsSent.incrementAndGet() == 2) {
        agent.onError(breakage.asException());
        return;
      }
    }
    agent.onCompleted();
  }

  @Override
  public StreamObserver<ModelPart> uploadModel(StreamObserver<ModelReceived> agent) {
    return new Listener<>() {
      private ByteString received = ByteString.EMPTY;

      @Override
      public void onNext(ModelPart part) {
        received = received.concat(part.getData());
      }

      @Override
      public void onCompleted() {
        if (uploads.incrementAndGet() == 1) {
          agent.onError(breakage.asException());
        } else {
          model = received;
          agent.onNext(ModelReceived.getDefaultInstance());
          agent.onCompleted();
        }
      }
    };
  }

  @Override
  public void close() {
    server.shutdownNow();
  }
}
