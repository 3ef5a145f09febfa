package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.StoredModel;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.StepFailed;
import dev.boostyard.service.jobs.lifecycle.CheckpointSweep;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What one job may make the service keep. */
@ParameterizedClass
@EnumSource(TestService.Database.class)
class JobLimitsTest extends ServiceTestBase {
  private static final String PART = "x".repeat(250_000);

  JobLimitsTest(TestService.Database database) {
    super(database);
  }

  @Test
  void aModelThatIsSureToBeTooLargeIsRefused() throws Exception {
    assertThat(
            submit(api, "j", "'num_boost_round': 5, 'params': {'num_parallel_tree': 100000}")
                .problem(400, "job_too_large"))
        .contains("500,000 trees", "up to 8Mi");
    submit(api, "k", "'num_boost_round': 5, 'params': {'num_parallel_tree': 1000}").expect(201);
  }

  @Test
  void checkpointsStopAtTheirLimitAndThenTheJobFails() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("j", 1);
    NodeId first = agent.awaitNodes(1).getFirst();

    agent.report(first, checkpointOf(1, 2));
    agent.report(first, checkpointOf(2, 40));
    agent.report(first, checkpointOf(3, 1));
    assertThat(api.get("/jobs/j/logs").text()).containsOnlyOnce("would go on after round 1");
    agent.report(first, FakeAgent.failed(StepFailed.Category.INTERNAL, "node_died"));

    // The parts of round 2 are too many to go at once, and must not mix with their successors.
    NodeId second = agent.awaitAttempt("j", 2).getFirst().getNode();
    agent.report(
        second,
        FakeAgent.checkpoint(2, 2, "again", true),
        FakeAgent.failed(StepFailed.Category.INTERNAL, "node_died"));
    NodeId third = agent.awaitAttempt("j", 3).getFirst().getNode();
    assertThat(agent.readCheckpoints(third))
        .extracting(part -> part.getData().size())
        .containsExactly(PART.length(), PART.length(), "again".length());
    service.bean(CheckpointSweep.class).runOnce();
    assertThat(count("checkpoint_parts")).isEqualTo(3);

    agent.report(third, checkpointOf(3, 70));
    assertThat(api.job("j").error().code()).isEqualTo("model_too_large");
    assertThat(api.job("j").attempt()).isEqualTo(3);
    service.bean(CheckpointSweep.class).runOnce();
    assertThat(count("checkpoint_parts")).isZero();
  }

  @Test
  void aModelPastTheLimitIsCutOff() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("j", 1);
    NodeId node = agent.awaitNodes(1).getFirst();

    assertThatThrownBy(() -> agent.uploadModel(node, new byte[9 << 20]))
        .hasMessageContainingAll("OUT_OF_RANGE", "up to 8Mi");
    assertThat(service.blobFiles()).noneMatch(file -> file.toString().contains("models"));
  }

  @Test
  void metricsStopAtTheirLimit() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("j", 1);
    NodeId node = agent.awaitNodes(1).getFirst();
    service.bean(JdbcClient.class).sql("update jobs set metric_values = 999999").update();
    Report.Builder first = FakeAgent.round(1, 0.5);
    first.getRoundBuilder().getMetricsBuilder(0).setName("n".repeat(5000));

    agent.report(node, first, FakeAgent.round(2, 0.4), FakeAgent.round(3, 0.3));
    agent.finish(node);

    String name = "n".repeat(200) + "…";
    assertThat(api.get("/jobs/j/metrics").text()).isEqualTo("{\"train\":{\"" + name + "\":[0.5]}}");
    assertThat(api.get("/jobs/j/logs").text()).containsOnlyOnce("no more are kept");
    assertThat(
            api.get("/models/" + api.job("j").model()).as(StoredModel.class).metrics().get("train"))
        .containsEntry(name, null);
  }

  @Test
  void deletingAJobLeavesNoneOfItsRows() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("j", 1);
    NodeId node = agent.awaitNodes(1).getFirst();
    for (int round = 1; round <= 2100; round++) {
      agent.send(node, FakeAgent.log("line"), FakeAgent.round(round, 0.5));
    }
    agent.report(node, checkpointOf(1, 20));

    api.delete("/jobs/j").expect(204);

    for (String table :
        List.of("log_lines", "metrics", "checkpoint_parts", "discarded_checkpoints")) {
      assertThat(count(table)).as(table).isZero();
    }
  }

  private static Report.Builder[] checkpointOf(int round, int parts) {
    return IntStream.rangeClosed(1, parts)
        .mapToObj(part -> FakeAgent.checkpoint(round, round, PART, part == parts))
        .toArray(Report.Builder[]::new);
  }

  private long count(String table) {
    return service
        .bean(JdbcClient.class)
        .sql("select count(*) from " + table)
        .query(Long.class)
        .single();
  }
}
