package dev.boostyard.service;

import static dev.boostyard.service.FakeAgent.log;
import static dev.boostyard.service.FakeAgent.round;
import static dev.boostyard.service.FakeAgent.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobStatus;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.NodeId;
import io.grpc.Status;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What PostgreSQL adds: a database that can go away, and replicas that share it. */
class OutageTest extends ServiceTestBase {
  OutageTest() {
    super(TestService.Database.POSTGRESQL);
  }

  @Test
  void nothingIsLostOrDoubledThroughACrashOfTheDatabase() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("j", 1);
    NodeId node = agent.awaitNodes(1).getFirst();
    agent.report(node, running("boosting"), log("one"), round(1, 0.5));

    service.postgres().crash();
    try {
      agent.heartbeat(List.of(node));
      agent.send(node, log("two"), round(2, 0.25));
      var read =
          Api.HTTP.sendAsync(api.request("/jobs/j").build(), HttpResponse.BodyHandlers.ofString());
      assertThat(health("readiness")).isEqualTo(503);
      assertThat(health("liveness")).isEqualTo(200);
      assertThat(read.get().statusCode()).isEqualTo(503);
      assertThat(agent.awaitEnd().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
    } finally {
      service.postgres().recover();
    }

    eventually().until(() -> health("readiness") == 200);
    agent.rewindTo(eventually().ignoreExceptions().until(agent::dial, stored -> stored == 3));
    agent.report(node, log("two"), round(2, 0.25));
    agent.finish(node);
    assertThat(api.job("j"))
        .extracting(Job::status, Job::attempt)
        .containsExactly(JobStatus.COMPLETE, 1);
    assertThat(api.get("/jobs/j/logs?step=node-0").text()).isEqualTo("one\ntwo\n");
    assertThat(api.get("/jobs/j/metrics").json().at("/train/logloss")).hasToString("[0.5,0.25]");
  }

  @Test
  void aLockedJobHoldsUpOnlyItsOwnAgent() throws Exception {
    FakeAgent held = connect("a", 1);
    submit("locked", 1);
    NodeId heldNode = held.awaitNodes(1).getFirst();
    FakeAgent free = connect("b", 1);
    submit("free", 1);
    NodeId freeNode = free.awaitNodes(1).getFirst();

    // As a replica does that freezes in a transaction.
    try (var frozen = DriverManager.getConnection(service.postgres().url());
        var sql = frozen.createStatement()) {
      frozen.setAutoCommit(false);
      sql.execute("select 1 from jobs where name = 'locked' for update");
      held.send(heldNode, log("one"));
      JdbcClient database = service.bean(JdbcClient.class);
      eventually()
          .until(
              () ->
                  !database
                      .sql("select 1 from pg_locks where not granted")
                      .query()
                      .listOfRows()
                      .isEmpty());
      free.report(freeNode, log("meanwhile"));
      assertThat(api.get("/jobs/free/logs?step=node-0").text()).isEqualTo("meanwhile\n");
      assertThat(api.get("/jobs/locked/logs").text()).isEmpty();
    }
    held.report(heldNode, log("two"));
    assertThat(api.get("/jobs/locked/logs?step=node-0").text()).isEqualTo("one\ntwo\n");
  }

  @Test
  void twoReplicasActAsOne() throws Exception {
    try (TestService second = new TestService(service)) {
      anAgentMovesBetweenReplicas(second);
      racingSchedulersNeverOverbook(second);
    }
  }

  private void anAgentMovesBetweenReplicas(TestService second) throws Exception {
    FakeAgent before = connect("a", 1);
    Api other = new Api(second);
    submit(other, "j", "'num_nodes': 1").expect(201);
    NodeId node = before.awaitNodes(1).getFirst();
    var follower =
        Api.HTTP.send(
            api.request("/jobs/j/logs?step=node-0&follow=true").build(),
            HttpResponse.BodyHandlers.ofLines());
    before.report(node, log("one"));

    FakeAgent after = newAgent("a", 1);
    after.hello.setInstanceId(before.hello.getInstanceId());
    after.service = second;
    assertThat(after.dial()).isEqualTo(1);
    before.send(node, log("from the stream that was replaced"));
    assertThat(before.awaitEnd().getCode()).isEqualTo(Status.Code.ABORTED);
    after.report(node, log("one"), log("two"));

    assertThat(after.awaitNodes(1)).containsExactly(node);
    api.post("/jobs/j/cancel", "").expect(200);
    after.awaitNodes(0);
    after.report(node, FakeAgent.stopped());
    assertThat(follower.body()).containsExactly("one", "two");
    after.close();
    eventually().until(() -> !api.listed("/agents", "connected").contains("true"));
  }

  private void racingSchedulersNeverOverbook(TestService second) throws Exception {
    FakeAgent agent = connect("b", 3);
    List<Callable<Api.Answer>> submissions = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      Api replica = i % 2 == 0 ? api : new Api(second);
      String name = "race-" + i;
      submissions.add(() -> submit(replica, name, "'num_nodes': 2").expect(201));
    }
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      threads.invokeAll(submissions).forEach(Future::resultNow);
    }

    Set<String> done = new HashSet<>();
    while (done.size() < submissions.size()) {
      List<Assignment> nodes =
          agent.awaitAssignments(
              list -> list.stream().anyMatch(node -> !done.contains(node.getJobName())));
      String job = nodes.getFirst().getJobName();
      assertThat(nodes).extracting(Assignment::getJobName).containsExactly(job, job);
      assertThat(api.listed("/jobs/" + job + "/events", "reason"))
          .containsExactly("Submitted", "Placed");
      done.add(job);
      new Api(second).post("/jobs/" + job + "/cancel", "").expect(200);
    }
  }

  private int health(String probe) throws Exception {
    return Api.send(HttpRequest.newBuilder(service.url().resolve("/actuator/health/" + probe)))
        .status();
  }
}
