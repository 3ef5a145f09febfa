package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  /** The service's clock stands still, so the warm-up goes on until a test moves it. */
  static final String SETTING = "--boostyard.warm-up=1m";

  static void awaitPredictions(TestService service) {
    MeterRegistry meters = service.bean(MeterRegistry.class);
    ServiceTestBase.eventually()
        .until(
            () ->
                meters.find("boostyard.model.requests").counters().stream()
                    .anyMatch(sent -> sent.count() > 100));
  }

  private static int status(TestService service, String path) throws Exception {
    return Api.send(HttpRequest.newBuilder(service.url().resolve(path))).status();
  }

  @Test
  void aReplicaIsReadyOnlyAfterPredictingForItselfWhichLeavesNothingBehind() throws Exception {
    try (var service = new TestService(TestService.Database.H2, SETTING)) {
      var api = new Api(service);
      HttpRequest.Builder prometheus =
          api.request("").uri(service.url().resolve("/actuator/prometheus"));
      assertThat(Api.send(prometheus).text()).doesNotContain("boostyard_model");

      assertThat(status(service, "/actuator/health/readiness")).isEqualTo(503);
      assertThat(status(service, "/v2/health/ready")).isEqualTo(400);
      assertThat(status(service, "/actuator/health/liveness")).isEqualTo(200);
      awaitPredictions(service);
      service.jump(60);

      assertThat(status(service, "/actuator/health/readiness")).isEqualTo(200);
      assertThat(status(service, "/v2/health/ready")).isEqualTo(200);
      ServiceTestBase.eventually()
          .untilAsserted(
              () ->
                  assertThat(Api.send(prometheus).text())
                      .doesNotContain("boostyard_model", "/predict"));
      assertThat(service.blobFiles()).isEmpty();
      assertThat(api.listed("/tokens", "name")).hasSize(1);
    }
  }
}
