package dev.boostyard.agent;

import dev.boostyard.agent.ServiceLocator.Endpoint;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.AgentMessage;
import dev.boostyard.protocol.v1.AgentServiceGrpc;
import dev.boostyard.protocol.v1.Heartbeat;
import dev.boostyard.protocol.v1.Hello;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.ServiceMessage;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One stream to the service, from dialling until it breaks. */
final class Connection implements AutoCloseable {
  /** The service answers every heartbeat, so this much silence means that the link is dead. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);

  private static final Duration TICK = Duration.ofMillis(200);
  private static final Duration CONGESTION_PAUSE = Duration.ofMillis(2);
  private static final int REPORTS_AT_ONCE = 256;
  private static final int LARGEST_MESSAGE = 64 << 20;

  private final ManagedChannel transport;
  private final Channel channel;
  private final Outbox outbox;
  private final Nodes nodes;
  private final CompletableFuture<Long> welcome = new CompletableFuture<>();
  private final CompletableFuture<Status> end = new CompletableFuture<>();
  private volatile long lastHeard = System.nanoTime();

  Connection(Endpoint endpoint, Outbox outbox, Nodes nodes) {
    this.outbox = outbox;
    this.nodes = nodes;
    var headers = new Metadata();
    headers.put(AgentProtocol.AUTHORIZATION, "Bearer " + endpoint.token());
    transport =
        NettyChannelBuilder.forAddress(endpoint.host(), endpoint.port())
            .usePlaintext()
            .maxInboundMessageSize(LARGEST_MESSAGE)
            .build();
    channel =
        ClientInterceptors.intercept(transport, MetadataUtils.newAttachHeadersInterceptor(headers));
  }

  Channel channel() {
    return channel;
  }

  /** Sends reports and heartbeats until the stream ends, and returns how it did. */
  Status run(Hello hello, Runnable onWelcome) throws InterruptedException {
    var stream =
        (ClientCallStreamObserver<AgentMessage>)
            AgentServiceGrpc.newStub(channel).connect(new Receiver());
    stream.onNext(AgentMessage.newBuilder().setHello(hello).build());
    long sent;
    try {
      sent = welcome.get(LONGEST_SILENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      return end.getNow(silence());
    }
    onWelcome.run();

    long nextHeartbeat = System.nanoTime();
    while (!end.isDone() && System.nanoTime() - lastHeard < LONGEST_SILENCE.toNanos()) {
      if (System.nanoTime() - nextHeartbeat >= 0) {
        nextHeartbeat = System.nanoTime() + AgentProtocol.HEARTBEAT_INTERVAL.toNanos();
        Heartbeat heartbeat = Heartbeat.newBuilder().addAllNodes(nodes.ids()).build();
        stream.onNext(AgentMessage.newBuilder().setHeartbeat(heartbeat).build());
      }
      if (stream.isReady()) {
        for (Report report : outbox.after(sent, REPORTS_AT_ONCE, TICK)) {
          stream.onNext(AgentMessage.newBuilder().setReport(report).build());
          sent = report.getSequence();
        }
      } else {
        Thread.sleep(CONGESTION_PAUSE);
      }
    }
    return end.getNow(silence());
  }

  private static Status silence() {
    return Status.UNAVAILABLE.withDescription(
        "no answer for " + LONGEST_SILENCE.toSeconds() + " s");
  }

  /** Nothing that arrives is acted on afterwards: the next connection may know better. */
  @Override
  public synchronized void close() {
    end.complete(Status.CANCELLED);
    transport.shutdownNow();
  }

  private synchronized void receive(ServiceMessage message) {
    if (end.isDone()) {
      return;
    }
    lastHeard = System.nanoTime();
    switch (message.getKindCase()) {
      case WELCOME -> {
        outbox.acknowledge(message.getWelcome().getAcknowledgedSequence());
        welcome.complete(message.getWelcome().getAcknowledgedSequence());
      }
      case ACKNOWLEDGEMENT -> outbox.acknowledge(message.getAcknowledgement().getSequence());
      case ASSIGNMENTS -> nodes.reconcile(message.getAssignments().getNodesList());
      case KIND_NOT_SET -> {} // From a later release, which an older agent may ignore.
    }
  }

  private final class Receiver implements StreamObserver<ServiceMessage> {
    @Override
    public void onNext(ServiceMessage message) {
      receive(message);
    }

    @Override
    public void onError(Throwable failure) {
      end.complete(Status.fromThrowable(failure));
      welcome.completeExceptionally(failure);
    }

    @Override
    public void onCompleted() {
      onError(Status.UNAVAILABLE.withDescription("it closed the stream").asException());
    }
  }
}
