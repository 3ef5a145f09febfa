package dev.boostyard.service;

import java.net.http.HttpRequest;
import io.micrometer.core.instrument.MeterRegistry;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;

class WarmUpTest {
  private static int status(TestService service, String path) throws Exception {
    return Api.send(HttpRequest.newBuilder(service.url().resolve(path))).status();
  }

  /** The warm-up is far from done when the test ends, however fast the machine. */
  @Test
  void aReplicaIsNotReadyWhileItPredictsForItselfAndKeepsNothing() throws Exception {
    try (var service = new TestService(TestService.Database.H2, "--boostyard.warm-up=1h")) {
      MeterRegistry meters = service.bean(MeterRegistry.class);
      assertThat(meters.find("boostyard.model.requests").counter()).isNull();

      assertThat(status(service, "/actuator/health/readiness")).isEqualTo(503);
      assertThat(status(service, "/v2/health/ready")).isEqualTo(400);
      assertThat(status(service, "/actuator/health/liveness")).isEqualTo(200);
      ServiceTestBase.eventually()
          .until(() -> meters.find("boostyard.model.requests").counters().stream().anyMatch(sent -> sent.count() > 100));

      assertThat(service.blobFiles()).isEmpty();
      assertThat(new Api(service).listed("/tokens", "name")).hasSize(1);
    }
  }
}
