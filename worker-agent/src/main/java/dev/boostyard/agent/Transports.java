package dev.boostyard.agent;

import dev.boostyard.agent.ServiceLocator.Endpoint;
import io.grpc.ChannelCredentials;
import io.grpc.ConnectivityState;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Opens HTTP/2 to the service. The system accepts connections for a frozen replica, so a balancer
 * may pass a dial to one. While no dial is answered, more are made, and the slow ones kept.
 */
final class Transports {
  private static final Duration STAGGER = Duration.ofMillis(500);
  private static final int MOST_DIALS = 16;
  private static final int LARGEST_MESSAGE = 64 << 20;

  private Transports() {}

  /** Returns the first that is open or has failed. A call on a failed one gives the cause. */
  static ManagedChannel open(Endpoint endpoint) throws IOException, InterruptedException {
    List<ManagedChannel> dials = new ArrayList<>();
    var answered = new CompletableFuture<ManagedChannel>();
    try {
      while (dials.size() < MOST_DIALS) {
        dials.add(
            NettyChannelBuilder.forAddress(endpoint.host(), endpoint.port(), credentials(endpoint))
                .maxInboundMessageSize(LARGEST_MESSAGE)
                .build());
        watch(dials.getLast(), answered);
        try {
          ManagedChannel first = answered.get(STAGGER.toMillis(), TimeUnit.MILLISECONDS);
          dials.remove(first);
          return first;
        } catch (ExecutionException | TimeoutException _) {
          // No answer yet.
        }
      }
      throw new SocketTimeoutException(endpoint + " does not answer");
    } finally {
      dials.forEach(ManagedChannel::shutdownNow);
    }
  }

  private static void watch(ManagedChannel dial, CompletableFuture<ManagedChannel> answered) {
    ConnectivityState state = dial.getState(!answered.isDone());
    if (state == ConnectivityState.IDLE || state == ConnectivityState.CONNECTING) {
      dial.notifyWhenStateChanged(state, () -> watch(dial, answered));
    } else {
      answered.complete(dial);
    }
  }

  private static ChannelCredentials credentials(Endpoint endpoint) throws IOException {
    if (!endpoint.usesTls()) {
      return InsecureChannelCredentials.create();
    }
    var tls = TlsChannelCredentials.newBuilder();
    if (endpoint.caCertificate() != null) {
      tls.trustManager(endpoint.caCertificate().toFile());
    }
    return tls.build();
  }
}
