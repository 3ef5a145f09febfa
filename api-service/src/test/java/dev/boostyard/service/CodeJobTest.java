package dev.boostyard.service;

import static dev.boostyard.service.FakeAgent.failed;
import static dev.boostyard.service.FakeAgent.running;
import static dev.boostyard.service.FakeAgent.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.Curve;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobCurves;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Progress;
import dev.boostyard.api.StoredModel;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.CodeProgress;
import dev.boostyard.protocol.v1.CodeSupport;
import dev.boostyard.protocol.v1.Metric;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.StepFailed;
import dev.boostyard.protocol.v1.TrackerAddress;
import dev.boostyard.service.artifacts.ArtifactSweep;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class CodeJobTest extends ServiceTestBase {
  private static final String CODE = "'code': {'command': ['true']}";

  CodeJobTest(TestService.Database database) {
    super(database);
  }

  /** Saves the wait for the sweep. The base class then requires that no file is left. */
  @AfterEach
  void deleteJobsAndTheirFiles() throws Exception {
    for (String name : api.listed("/jobs", "name")) {
      api.delete("/jobs/" + name).expect(204);
    }
    service.bean(ArtifactSweep.class).runOnce();
  }

  @Test
  void codeStartsWhenAllAreReadyAndEndsWhenAllHaveSucceeded() throws Exception {
    FakeAgent agent = connect("a", CodeSupport.CODE_ISOLATED);
    List<NodeId> nodes = start(agent, 3);
    agent.report(
        nodes.get(0),
        Report.newBuilder().setTracker(TrackerAddress.newBuilder().setHost("h").setPort(7)),
        running("waiting"));
    agent.report(nodes.get(1), running("waiting"));
    agent.report(nodes.get(2), running("preparing"));
    agent.dial();
    assertThat(agent.awaitAttempt("f", 1)).noneMatch(Assignment::hasTracker);

    agent.report(nodes.get(2), running("waiting"));
    agent.awaitAssignments(all -> all.stream().allMatch(node -> node.getTracker().getPort() == 7));
    agent.report(nodes.get(2), progress(1, 0.5));
    agent.report(nodes.get(1), progress(1, 9), progress(2, 0.25));
    byte[] binary = Model.read(modelFile()).toBytes(ModelFormat.UBJSON);
    agent.uploadModel(nodes.get(1), binary);
    agent.uploadModel(nodes.get(2), modelFile());
    agent.report(nodes.get(0), succeeded());
    agent.report(nodes.get(1), succeeded());
    assertThat(api.job("f").status()).isEqualTo(JobStatus.RUNNING);
    agent.report(nodes.get(2), succeeded());

    Job job = api.job("f");
    assertThat(job.status()).isEqualTo(JobStatus.COMPLETE);
    assertThat(job.spec().runtime()).isEqualTo("xgboost-distributed");
    assertThat(job.progress()).isEqualTo(new Progress(2, 10));
    assertThat(api.get("/jobs/f/metrics").text()).isEqualTo("{\"train\":{\"loss\":[0.5,0.25]}}");
    assertThat(api.get("/jobs/f/model?format=ubjson").response().body()).isEqualTo(binary);
    assertThat(api.get("/models/" + job.model()).as(StoredModel.class).params())
        .containsKey("objective");
  }

  @Test
  void aFailureAfterRankZeroHasSucceededFailsTheJobAndKeepsItsFiles() throws Exception {
    FakeAgent agent = connect("a", CodeSupport.CODE_ISOLATED);
    List<NodeId> nodes = start(agent, 2);
    agent.uploadModel(nodes.get(0), modelFile());
    agent.report(nodes.get(0), succeeded());
    agent.report(nodes.get(1), failed(StepFailed.Category.USER, "function_failed"));
    agent.uploadArtifact(nodes.get(1), "out/é \"1\".html", "<script>");
    agent.uploadArtifact(nodes.get(0), "empty", "");
    agent.uploadArtifact(nodes.get(0), "empty", "");

    assertThat(api.job("f").error().code()).isEqualTo("function_failed");
    assertThat(api.listed("/models", "id")).isEmpty();
    assertThat(api.listed("/jobs/f/artifacts", "step")).containsExactly("node-0", "node-1");
    assertThat(api.listed("/jobs/f/artifacts?step=node-0", "path")).containsExactly("empty");
    String next = api.get("/jobs/f/artifacts?page_size=1").json().get("next_page_token").asString();
    assertThat(api.listed("/jobs/f/artifacts?page_token=" + next, "size_bytes"))
        .containsExactly("8");
    Api.Answer file = api.get("/jobs/f/artifacts/file?step=node-1&path=out/%C3%A9%20%221%22.html");
    assertThat(file.text()).isEqualTo("<script>");
    assertThat(file.response().headers().firstValue("Content-Type"))
        .hasValue("application/octet-stream");
    assertThat(api.get("/jobs/f/artifacts/file?path=empty").expect(200).text()).isEmpty();
    api.get("/jobs/f/artifacts/file?path=%00").problem(404, "artifact_not_found");
    for (String path : List.of("", "/a", "a/../b", "a//b", "a\\b", "a\nb", "a".repeat(1025))) {
      assertThatThrownBy(() -> agent.uploadArtifact(nodes.get(0), path, "x"))
          .hasMessageStartingWith("INVALID_ARGUMENT");
    }
  }

  @Test
  void curvesHaveTheRoundsThatTheCodeNames() throws Exception {
    FakeAgent agent = connect("a", CodeSupport.CODE_ISOLATED);
    NodeId node = start(agent, 1).getFirst();

    agent.report(node, progress(0, 4), progress(0, 7), progress(5, 3), progress(9, 2));
    assertThat(api.job("f").progress()).isEqualTo(new Progress(10, 10));
    // Round 10 of 10 shows that round 0 came before training.
    agent.report(node, progress(10, 1), progress(10, 7));

    assertThat(api.job("f").progress()).isEqualTo(new Progress(10, 10));
    assertThat(api.get("/jobs/f/curves").as(JobCurves.class).curves())
        .containsExactly(
            new Curve("train", "loss", List.of(0, 5, 9, 10), List.of(4.0, 3.0, 2.0, 1.0)));
  }

  @Test
  void anotherAttemptStartsFromNothing() throws Exception {
    FakeAgent agent = connect("a", CodeSupport.CODE_ISOLATED);
    NodeId first = start(agent, 1).getFirst();
    agent.uploadArtifact(first, "a", "old");
    agent.report(first, progress(5, 1), failed(StepFailed.Category.INTERNAL, "internal_error"));
    NodeId second = agent.awaitAttempt("f", 2).getFirst().getNode();
    assertThatThrownBy(() -> agent.uploadArtifact(first, "b", "late"))
        .hasMessageStartingWith("FAILED_PRECONDITION");
    agent.report(second, progress(1, 2), succeeded());

    assertThat(api.listed("/jobs/f/artifacts", "path")).isEmpty();
    assertThat(api.get("/jobs/f/metrics").text()).isEqualTo("{\"train\":{\"loss\":[2.0]}}");
    assertThat(api.job("f").status()).isEqualTo(JobStatus.COMPLETE);
    api.get("/jobs/f/model").problem(404, "model_not_found");
  }

  @Test
  void codeRunsOnlyWhereItsAuthorIsTrusted() throws Exception {
    Api member = api.with(api.newToken("'role': 'member', 'allow_code': true"));
    Api admin = api.with(api.newToken("'role': 'admin', 'team': 'risk'"));
    connect("plain", CodeSupport.CODE_NONE);
    member.post("/jobs", "{'name': 'by-member', " + CODE + "}").expect(201);
    awaitReason("by-member", "--allow-code");

    FakeAgent open = connect("open", CodeSupport.CODE_UNISOLATED);
    awaitReason("by-member", "install bubblewrap");
    admin.post("/jobs", "{'name': 'by-admin', " + CODE + "}").expect(201);
    eventually()
        .untilAsserted(
            () -> assertThat(admin.job("by-admin").reason()).contains("install bubblewrap"));
    assertThat(start(open, 1)).hasSize(1);

    FakeAgent own = newAgent("own", 4);
    own.token = api.newToken("'role': 'agent', 'team': 'risk'").secret();
    own.hello.setCode(CodeSupport.CODE_UNISOLATED);
    own.dial();
    assertThat(own.awaitAttempt("by-admin", 1).getFirst().getCodeByOperator()).isFalse();
    connect("safe", CodeSupport.CODE_ISOLATED).awaitAttempt("by-member", 1);
    admin.delete("/jobs/by-admin").expect(204);
  }

  @Test
  void theRightToRunCodeIsGrantedOnlyByThoseWhoHaveIt() throws Exception {
    Api member = api.with(api.newToken("'role': 'member'"));
    Api admin = api.with(api.newToken("'role': 'admin', 'team': 'risk', 'allow_code': false"));

    assertThat(member.post("/jobs", "{" + CODE + "}").problem(403, "forbidden"))
        .contains("allow_code");
    admin.post("/jobs", "{" + CODE + "}").problem(403, "forbidden");
    admin
        .post("/tokens", "{'name': 't', 'role': 'member', 'allow_code': true}")
        .problem(403, "forbidden");
    assertThat(admin.newToken("'role': 'admin'").allowCode()).isFalse();
    api.post("/tokens", "{'name': 't', 'role': 'viewer', 'allow_code': true}")
        .problem(400, "invalid_request");
  }

  @Test
  void mistakesAreRefusedByName() throws Exception {
    var mistakes =
        Map.ofEntries(
            Map.entry("'runtime': 'xgboost-distributed'", "code needs a value"),
            Map.entry("'runtime': 'hist', " + CODE, "runs no code"),
            Map.entry("'num_boost_round': 3, " + CODE, "num_boost_round is for the runtime hist"),
            Map.entry("'code': {}", "either a source or a command"),
            Map.entry("'code': {'command': []}", "must name a program"),
            Map.entry("'code': {'source': '', 'function': 'f()'}", "no name in Python"),
            Map.entry("'code': {'source': '', 'func_args': {}}", "needs code.function"),
            Map.entry("'code': {'source': '', 'env': {'DMLC_TASK_ID': '1'}}", "DMLC_TASK_ID"),
            Map.entry("'code': {'source': '', 'env': {'A=': '1'}}", "code.env has 'A='"),
            Map.entry("'code': {'source': '', 'packages_to_install': ['-e.']}", "no option"),
            Map.entry("'code': {'source': '', 'pip_index_urls': ['index']}", "URL"),
            Map.entry("'code': {'source': '" + "#".repeat(1 << 20) + "'}", "code may have 1Mi"));
    for (var mistake : mistakes.entrySet()) {
      assertThat(api.post("/jobs", "{" + mistake.getKey() + "}").problem(400, "invalid_request"))
          .contains(mistake.getValue());
    }
  }

  private FakeAgent connect(String name, CodeSupport code) throws Exception {
    FakeAgent agent = newAgent(name, 4);
    agent.hello.setCode(code);
    agent.dial();
    return agent;
  }

  private List<NodeId> start(FakeAgent agent, int nodes) throws Exception {
    api.post("/jobs", "{'name': 'f', 'num_nodes': " + nodes + ", " + CODE + "}").expect(201);
    return agent.awaitNodes(nodes);
  }

  private static Report.Builder progress(int round, double loss) {
    return Report.newBuilder()
        .setCodeProgress(
            CodeProgress.newBuilder()
                .setIsRound(true)
                .setDone(round)
                .setTotal(10)
                .addMetrics(Metric.newBuilder().setSet("train").setName("loss").setValue(loss)));
  }
}
