package dev.boostyard.service;

import static dev.boostyard.service.FakeAgent.failed;
import static dev.boostyard.service.FakeAgent.log;
import static dev.boostyard.service.FakeAgent.running;
import static dev.boostyard.service.FakeAgent.succeeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobError;
import dev.boostyard.api.JobStatus;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.StepFailed;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class FailureTest extends ServiceTestBase {
  FailureTest(TestService.Database database) {
    super(database);
  }

  private FakeAgent a;
  private FakeAgent b;
  private NodeId zero;
  private NodeId one;

  @BeforeEach
  void runAGangOfTwo() throws Exception {
    a = connect("a", 1);
    b = connect("b", 1);
    submit(api, "j", "'num_nodes': 2, 'max_attempts': 1").expect(201);
    zero = a.awaitNodes(1).getFirst();
    one = b.awaitNodes(1).getFirst();
    a.report(zero, running("boosting"));
    b.report(one, running("boosting"));
  }

  @Test
  void theRealCauseWinsOverAPeersBrokenConnection() throws Exception {
    a.report(zero, failed(StepFailed.Category.PEER, "peer_lost"));
    assertThat(api.job("j").error()).isNull();
    b.report(one, failed(StepFailed.Category.RESOURCES, "out_of_memory"));

    assertThat(api.job("j").error())
        .isEqualTo(new JobError("out_of_memory", "because of out_of_memory", "node-1"));
  }

  @Test
  void aLostPeerThatSaysNothingFailsTheJobAndIsStopped() throws Exception {
    a.report(zero, failed(StepFailed.Category.PEER, "peer_lost"));
    service.pass(2);
    b.heartbeat(List.of(one));
    service.pass(1);

    assertFailed("peer_lost", "node-0");
    b.awaitNodes(0);
  }

  @Test
  void aDeadAgentIsBlamedAtOnceForItsPeersError() throws Exception {
    kill(b);
    a.report(zero, failed(StepFailed.Category.PEER, "peer_lost"));
    service.checkDeadlines();

    assertThat(assertFailed("agent_lost", "node-1")).contains("agent 'b'");
  }

  @Test
  void anAgentNotHeardSinceIsBlamedForItsPeersError() throws Exception {
    a.report(zero, failed(StepFailed.Category.PEER, "peer_lost"));

    service.pass(3);

    assertThat(assertFailed("agent_lost", "node-1")).contains("agent 'b'");
  }

  @Test
  void aDeadAgentIsNoticedInTwoSeconds() throws Exception {
    kill(b);
    service.pass(1);
    assertStillRunning();
    service.pass(1);

    assertFailed("agent_lost", "node-1");
    a.awaitNodes(0);
  }

  @Test
  void anAgentThatDialsAgainInTimeKeepsItsNodes() throws Exception {
    kill(b);
    service.pass(1);
    b.dial();
    service.pass(4);

    assertThat(b.awaitNodes(1)).containsExactly(one);
    assertStillRunning();
  }

  @Test
  void aSilentAgentLosesItsLease() throws Exception {
    service.pass(14);
    a.heartbeat(List.of(zero));
    assertStillRunning();
    service.pass(1);

    assertFailed("agent_lost", "node-1");
    b.dial();
    b.report(one, log("late"), succeeded());
    assertFailed("agent_lost", "node-1");
    assertThat(api.get("/jobs/j/logs").text()).isEmpty();
  }

  @Test
  void agentsAreNotBlamedForTimeThatTheServiceSlept() throws Exception {
    service.jump(600);
    assertStillRunning();
    service.pass(15);

    assertThat(api.job("j").error().code()).isEqualTo("agent_lost");
  }

  @Test
  void aRestartedAgentHasLostItsNodes() throws Exception {
    assertThatThrownBy(() -> connect("b", 1)).hasMessageContaining("ALREADY_EXISTS");
    assertStillRunning();
    kill(b);

    assertThat(newAgent("b", 1).dial()).isZero();
    assertThat(assertFailed("agent_lost", "node-1")).contains("restarted");
  }

  @Test
  void aLostAssignmentIsSentAgainAndAtLastFailsTheJob() throws Exception {
    b.heartbeat(List.of());
    assertThat(b.awaitNodes(1)).containsExactly(one);
    service.pass(10);
    b.heartbeat(List.of());

    assertFailed("node_lost", "node-1");
  }

  @Test
  void aStragglerCannotHoldUpAFinishedModel() throws Exception {
    a.finish(zero);
    assertStillRunning();
    service.pass(10);

    assertThat(api.job("j").status()).isEqualTo(JobStatus.COMPLETE);
  }

  @Test
  void noJobCompletesWithoutAReadableModel() throws Exception {
    assertThatThrownBy(() -> a.uploadModel(zero, "{}".getBytes(UTF_8)))
        .hasMessageContaining("INVALID_ARGUMENT");
    a.report(zero, succeeded());

    assertFailed("internal_error", "node-0");
  }

  private void kill(FakeAgent agent) {
    agent.close();
    eventually()
        .untilAsserted(
            () -> assertThat(api.listed("/agents", "connected")).containsOnlyOnce("true"));
  }

  private void assertStillRunning() throws Exception {
    assertThat(api.job("j").status()).isEqualTo(JobStatus.RUNNING);
  }

  private String assertFailed(String code, String step) throws Exception {
    Job job = api.job("j");
    assertThat(job.status()).isEqualTo(JobStatus.FAILED);
    assertThat(job.error()).extracting(JobError::code, JobError::step).containsExactly(code, step);
    assertThat(job.steps()).allMatch(each -> each.status().isFinal());
    return job.error().message();
  }
}
