package dev.boostyard.service;

import static dev.boostyard.service.FakeAgent.log;
import static dev.boostyard.service.FakeAgent.round;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.service.jobs.lifecycle.Cleanup;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class OperationsTest extends ServiceTestBase {
  OperationsTest(TestService.Database database) {
    super(database);
  }

  @Test
  void oldJobsGoAndTheirModelsStay() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("old", 1);
    NodeId node = agent.awaitNodes(1).getFirst();
    agent.report(node, log("a line"), round(1, 0.5));
    agent.finish(node);
    agent.close();
    String model = api.job("old").model();
    submit("waiting", 2);
    submit("recent", 2);
    service.jump((int) Duration.ofDays(89).toSeconds());
    api.post("/jobs/recent/cancel", "").expect(200);

    service.bean(Cleanup.class).runOnce();
    assertThat(api.listed("/jobs", "name")).hasSize(3);
    service.jump((int) Duration.ofDays(2).toSeconds());
    service.pass(3);
    service.bean(Cleanup.class).runOnce();

    assertThat(api.listed("/jobs", "name")).containsExactly("recent", "waiting");
    assertThat(api.listed("/agents", "name")).isEmpty();
    assertThat(api.get("/models/" + model + "/file").response().body()).isEqualTo(modelFile());
  }

  @Test
  void prometheusHearsOfJobsAndAgents() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("first", 1);
    submit("second", 1);
    submit("third", 1);
    agent.awaitNodes(1);

    String metrics =
        Api.send(
                api.with(api.newToken("'role': 'viewer'"))
                    .request("")
                    .uri(service.url().resolve("/actuator/prometheus")))
            .expect(200)
            .text();

    assertThat(metrics)
        .contains(
            "boostyard_jobs_queued 2.0",
            "boostyard_jobs_placed 1.0",
            "boostyard_agent_streams 1.0",
            "boostyard_job_events_total{reason=\"Submitted\"}",
            "boostyard_scheduler_passes_seconds_count",
            "http_server_requests_seconds_bucket",
            "hikaricp_connections_pending");
  }
}
