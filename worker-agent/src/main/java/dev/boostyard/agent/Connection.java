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
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One stream to the service, from dialling until it breaks. */
final class Connection implements AutoCloseable {
  /**
   * The service answers every heartbeat, so this much silence means that the link is dead. It is
   * about half a lease, which leaves time to reach another replica.
   */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(8);

  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration CONGESTION_PAUSE = Duration.ofMillis(2);

  private final ManagedChannel transport;
  private final Channel channel;
  private final Outbox outbox;
  private final Nodes nodes;
  private final Draining draining;
  private final Runnable onDismissal;
  private final CompletableFuture<Long> welcome = new CompletableFuture<>();
  private final CompletableFuture<Status> end = new CompletableFuture<>();
  private volatile long lastHeard = System.nanoTime();

  Connection(Endpoint endpoint, Outbox outbox, Nodes nodes, Draining draining, Runnable onDismissal)
      throws IOException, InterruptedException {
    this.outbox = outbox;
    this.nodes = nodes;
    this.draining = draining;
    this.onDismissal = onDismissal;
    var headers = new Metadata();
    headers.put(AgentProtocol.AUTHORIZATION, "Bearer " + endpoint.token());
    transport = Transports.open(endpoint);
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
    Hello greeting = hello.toBuilder().setDraining(draining.hasBegun()).build();
    stream.onNext(AgentMessage.newBuilder().setHello(greeting).build());
    try {
      long acknowledged = welcome.get(LONGEST_SILENCE.toSeconds(), TimeUnit.SECONDS);
      onWelcome.run();
      send(stream, acknowledged);
    } catch (ExecutionException | TimeoutException _) {
      // The end has the cause, unless it is silence.
    }
    return end.getNow(
        Status.UNAVAILABLE.withDescription("no answer for " + LONGEST_SILENCE.toSeconds() + " s"));
  }

  private void send(ClientCallStreamObserver<AgentMessage> stream, long acknowledged)
      throws InterruptedException {
    long sent = acknowledged;
    long nextHeartbeat = System.nanoTime();
    boolean isDraining = false;
    while (!end.isDone() && System.nanoTime() - lastHeard < LONGEST_SILENCE.toNanos()) {
      Report report = null;
      if (stream.isReady()) {
        report = outbox.after(sent, TICK);
      } else {
        Thread.sleep(CONGESTION_PAUSE);
      }
      // Draining is told before an eviction, or the job could be placed here again.
      if (System.nanoTime() - nextHeartbeat >= 0 || isDraining != draining.hasBegun()) {
        nextHeartbeat = System.nanoTime() + AgentProtocol.HEARTBEAT_INTERVAL.toNanos();
        isDraining = draining.hasBegun();
        var heartbeat = Heartbeat.newBuilder().addAllNodes(nodes.ids()).setDraining(isDraining);
        stream.onNext(AgentMessage.newBuilder().setHeartbeat(heartbeat).build());
      }
      if (report != null) {
        stream.onNext(AgentMessage.newBuilder().setReport(report).build());
        sent = report.getSequence();
      }
    }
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
      case DISMISSAL -> onDismissal.run();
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
