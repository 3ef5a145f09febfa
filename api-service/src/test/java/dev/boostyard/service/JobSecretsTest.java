package dev.boostyard.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.boostyard.grpc.v1.GetJobRequest;
import dev.boostyard.grpc.v1.JobServiceGrpc;
import dev.boostyard.grpc.v1.ReadJobLogsRequest;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.CodeSupport;
import dev.boostyard.protocol.v1.LogEntry;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.StepFailed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A job's variables and the credentials in its URLs go to its agents, and to nobody else. */
class JobSecretsTest extends GrpcTestBase {
  private static final String CODE =
      """
      'code': {'command': ['true'], 'env': {'KEY': 'sesame-one', 'N': '1'},
               'pip_index_urls': ['https://me:sesame-two@index.invalid/'],
               'packages_to_install': ['x @ git+https://sesame-three@git.invalid/x']}\
      """;

  @Test
  void noViewShowsThem() throws Exception {
    FakeAgent agent = newAgent("a", 1);
    agent.hello.setCode(CodeSupport.CODE_ISOLATED);
    agent.dial();
    List<String> views = new ArrayList<>();
    views.add(api.post("/jobs", "{'name': 'j', " + CODE + "}").expect(201).text());
    Assignment first = agent.awaitAttempt("j", 1).getFirst();
    assertThat(first.getSpecJson()).contains("sesame-one", "sesame-two", "sesame-three");
    Report.Builder error = FakeAgent.log("sesame-one is refused");
    error.getLogBuilder().setLevel(LogEntry.Level.ERROR);

    agent.report(
        first.getNode(),
        FakeAgent.log("installing x @ git+https://sesame-three@git.invalid/x"),
        error,
        failure(StepFailed.Category.INTERNAL));
    views.add(api.get("/jobs/j").text());
    agent.report(
        agent.awaitAttempt("j", 2).getFirst().getNode(), failure(StepFailed.Category.USER));

    for (String path :
        List.of(
            "/jobs",
            "/jobs/j",
            "/jobs/j/events",
            "/jobs/j/logs",
            "/jobs/j/summary",
            "/job-summaries")) {
      views.add(api.get(path).expect(200).text());
    }
    views.add(api.post("/jobs/j/cancel", "").expect(200).text());
    var jobs = JobServiceGrpc.newBlockingStub(channel);
    views.add(jobs.getJob(GetJobRequest.newBuilder().setName("j").build()).toString());
    views.add(
        Lists.newArrayList(jobs.readJobLogs(ReadJobLogsRequest.newBuilder().setName("j").build()))
            .toString());
    assertThat(views).allSatisfy(view -> assertThat(view).contains("***").doesNotContain("sesame"));
    assertThat(api.job("j").error().message()).isEqualTo("exit 1: *** and ***");
    assertThat(api.job("j").spec().code().env()).isEqualTo(Map.of("KEY", "***", "N", "***"));
  }

  @Test
  void aMaskIsNoValueAndNoRefusalQuotesOne() throws Exception {
    Map<String, String> mistakes =
        Map.of(
            "'env': {'KEY': '***'}", "code.env.KEY is ***",
            "'pip_index_urls': ['https://***@index.invalid/']", "give them again",
            "'packages_to_install': ['x @ https://***@git.invalid/x']", "give them again",
            "'pip_index_urls': ['me:sesame@index.invalid']", "pip_index_urls[0]",
            "'env': {'KEY=sesame': ''}", "'KEY='");
    for (var mistake : mistakes.entrySet()) {
      assertThat(
              api.post("/jobs", "{'code': {'source': '', " + mistake.getKey() + "}}")
                  .problem(400, "invalid_request"))
          .contains(mistake.getValue())
          .doesNotContain("sesame");
    }
  }

  @Test
  void anotherMemberCannotGetThemAsTheJobsAgent() throws Exception {
    Api author = api.with(api.newToken("'role': 'member', 'allow_code': true"));
    Api colleague = api.with(api.newToken("'role': 'member', 'allow_code': true"));
    author.post("/jobs", "{'name': 'j', 'agents': 'own', " + CODE + "}").expect(201);

    colleague.post("/jobs/j/agent-token", "").problem(403, "forbidden");
    author.post("/jobs/j/agent-token", "").expect(201);
  }

  private static Report.Builder failure(StepFailed.Category category) {
    Report.Builder report = FakeAgent.failed(category, "command_failed");
    report.getFailedBuilder().setMessage("exit 1: sesame-one and sesame-two");
    return report;
  }
}
