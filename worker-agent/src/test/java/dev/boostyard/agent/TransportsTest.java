package dev.boostyard.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.agent.ServiceLocator.Endpoint;
import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class TransportsTest {
  /** An empty SETTINGS frame, with which a server opens HTTP/2. */
  private static final byte[] OPENING = {0, 0, 0, 4, 0, 0, 0, 0, 0};

  @Test
  void aDialThatGetsNoAnswerIsOvertakenAndHungUp() throws Exception {
    try (var balancer = new ServerSocket(0, 16, InetAddress.ofLiteral("127.0.0.1"))) {
      var endpoint = new Endpoint("127.0.0.1", balancer.getLocalPort(), "token", false, null);
      var opening = new FutureTask<>(() -> Transports.open(endpoint));
      Thread.ofPlatform().daemon().start(opening);

      try (Socket frozen = balancer.accept();
          Socket live = balancer.accept()) {
        live.getOutputStream().write(OPENING);
        ManagedChannel transport = opening.get();

        assertThat(transport.getState(false)).isEqualTo(ConnectivityState.READY);
        assertThat(frozen.getInputStream().readAllBytes()).asString().startsWith("PRI * HTTP/2.0");
        transport.shutdownNow();
      }
    }
  }
}
