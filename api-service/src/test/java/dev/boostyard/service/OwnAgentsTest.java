package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Job;
import dev.boostyard.api.Step;
import dev.boostyard.api.Token;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs that run on agents of their own. */
@ParameterizedClass
@EnumSource(TestService.Database.class)
class OwnAgentsTest extends ServiceTestBase {
  OwnAgentsTest(TestService.Database database) {
    super(database);
  }

  private FakeAgent agentOf(String job, String name) throws Exception {
    FakeAgent agent = newAgent(name, 1);
    agent.token = api.post("/jobs/" + job + "/agent-token", "").as(Token.class).secret();
    agent.dial();
    return agent;
  }

  @Test
  void suchAJobAndItsAgentsKeepToEachOther() throws Exception {
    submit("shared", 3);
    Job own = submit(api, "own", "'num_nodes': 2, 'agents': 'own'").as(Job.class);
    submit(api, "other", "'agents': 'own'").expect(201);
    connect("worker", 2);
    FakeAgent first = agentOf("own", "worker");

    awaitReason("own", "1 of its 2 agents joined");
    awaitReason("other", "0 of its 1 agent joined");
    awaitReason("shared", "hold only 2");
    agentOf("own", "second");
    first.awaitAttempt("own", 1);

    String suffix = "@" + own.id().substring(0, 8);
    assertThat(api.job("own").steps())
        .extracting(Step::agent)
        .containsExactly("second" + suffix, "worker" + suffix);
    assertThat(api.job("shared").spec().agents()).isEqualTo("shared");
  }

  @Test
  void agentsAndTokenEndWithTheirJob() throws Exception {
    submit(api, "own", "'agents': 'own'").expect(201);
    FakeAgent agent = agentOf("own", "passing");
    Api withToken = new Api(service, agent.token);
    agent.awaitAttempt("own", 1);
    withToken.get("/jobs/own").problem(403, "forbidden");

    api.delete("/jobs/own").expect(204);

    agent.awaitDismissal();
    agent.close();
    eventually()
        .untilAsserted(
            () ->
                assertThat(api.listed("/agents", "name"))
                    .noneMatch(name -> name.startsWith("passing")));
    service.jump(61);
    eventually().untilAsserted(() -> withToken.get("/info").problem(401, "unauthenticated"));
  }

  @Test
  void onlyAnUnfinishedJobWithOwnAgentsGivesATokenOut() throws Exception {
    submit("shared", 1);
    submit(api, "own", "'agents': 'own'").expect(201);
    api.post("/jobs/own/cancel", "").expect(200);

    api.post("/jobs/shared/agent-token", "").problem(409, "agents_not_own");
    api.post("/jobs/own/agent-token", "").problem(409, "job_ended");
    assertThat(submit(api, "a", "'agents': 'mine'").problem(400, "invalid_request"))
        .contains("shared, own, kubernetes");
    assertThat(submit(api, "b", "'agents': 'kubernetes'").problem(400, "invalid_request"))
        .contains("not set up for Kubernetes");
  }
}
