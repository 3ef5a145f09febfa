package dev.boostyard.service;

import static dev.boostyard.service.FakeAgent.failed;
import static dev.boostyard.service.FakeAgent.log;
import static dev.boostyard.service.FakeAgent.round;
import static dev.boostyard.service.FakeAgent.running;
import static dev.boostyard.service.FakeAgent.succeeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Progress;
import dev.boostyard.api.Step;
import dev.boostyard.api.StepStatus;
import dev.boostyard.api.StoredModel;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Blob;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.StepFailed;
import dev.boostyard.protocol.v1.StepSucceeded;
import dev.boostyard.protocol.v1.TrackerAddress;
import dev.boostyard.tabular.DataIndex;
import io.grpc.Status;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestService.Database.class)
class JobFlowTest extends ServiceTestBase {
  JobFlowTest(TestService.Database database) {
    super(database);
  }

  @Test
  void aGangIsSpreadRunAndCompleted() throws Exception {
    FakeAgent a = connect("a", 2);
    FakeAgent b = connect("b", 2);
    Job submitted = submit("churn", 2);

    Assignment first = a.awaitAssignments(nodes -> nodes.size() == 1).getFirst();
    NodeId zero = first.getNode();
    assertThat(zero).isEqualTo(NodeId.newBuilder().setJobId(submitted.id()).setAttempt(1).build());
    assertThat(first.hasTracker()).isFalse();
    TrackerAddress tracker = TrackerAddress.newBuilder().setHost("127.0.0.1").setPort(4321).build();
    a.report(zero, running("loading"), Report.newBuilder().setTracker(tracker));
    Assignment second =
        b.awaitAssignments(nodes -> !nodes.isEmpty() && nodes.getFirst().hasTracker()).getFirst();
    assertThat(second.getTracker()).isEqualTo(tracker);
    assertThat(second.getSecret()).isEqualTo(first.getSecret()).hasSize(32);
    assertThat(api.job("churn").status()).isEqualTo(JobStatus.CREATED);

    b.report(second.getNode(), running("binning"));
    a.report(zero, round(1, 0.5), round(2, 0.25), round(3, Double.NaN));
    Job running = api.job("churn");
    assertThat(running.status()).isEqualTo(JobStatus.RUNNING);
    assertThat(running.progress()).isEqualTo(new Progress(3, 100));
    assertThat(running.steps())
        .extracting(Step::name, Step::agent, Step::phase)
        .containsExactly(tuple("node-0", "a", "loading"), tuple("node-1", "b", "binning"));
    assertThat(api.get("/agents").json().at("/items/0/used/slots").asInt()).isEqualTo(1);
    api.get("/jobs/churn/model").problem(409, "model_not_ready");

    a.uploadModel(zero, modelFile());
    a.uploadModel(zero, modelFile());
    a.report(
        zero,
        Report.newBuilder()
            .setSucceeded(
                StepSucceeded.newBuilder()
                    .setBestIteration(1)
                    .setParametersJson("{\"objective\": \"binary:logistic\"}")));
    assertThat(api.listed("/models", "id")).isEmpty();
    b.report(second.getNode(), succeeded());

    Job complete = api.job("churn");
    assertThat(complete.status()).isEqualTo(JobStatus.COMPLETE);
    assertThat(complete.bestIteration()).isEqualTo(1);
    assertThat(complete.steps()).extracting(Step::status).containsOnly(StepStatus.SUCCEEDED);
    assertThat(api.get("/jobs/churn/model").response().body()).isEqualTo(modelFile());
    assertThat(api.get("/jobs/churn/metrics").text())
        .isEqualTo("{\"train\":{\"logloss\":[0.5,0.25,null]}}");
    assertThat(api.listed("/jobs/churn/events", "reason"))
        .containsExactly("Submitted", "Placed", "Running", "Complete");

    String dataset = "/datasets/" + complete.spec().data().train();
    String hash = api.get(dataset).as(Dataset.class).contentHash();
    api.delete("/jobs/churn").expect(204);
    api.delete(dataset).expect(204);
    StoredModel model = api.get("/models/" + complete.model()).as(StoredModel.class);
    assertThat(model)
        .extracting(
            StoredModel::job,
            StoredModel::datasetHash,
            StoredModel::rounds,
            StoredModel::params,
            StoredModel::metrics)
        .containsExactly(
            "churn",
            hash,
            2,
            Map.of("objective", "binary:logistic"),
            Map.of("train", Map.of("logloss", 0.25)));
  }

  @Test
  void aJobSaysWhatItWaitsForAndStartsWhenThereIsRoom() throws Exception {
    submit("first", 2);
    awaitReason("first", "no agent is connected");
    FakeAgent agent = connect("a", 3);
    agent.awaitNodes(2);
    Job second = submit("second", 2);
    awaitReason("second", "but only 1 can be placed until other jobs end, for lack of slots");
    assertThat(api.job("second").steps()).extracting(Step::agent).containsOnlyNulls();

    assertThat(api.post("/jobs/first/cancel", "").as(Job.class).status())
        .isEqualTo(JobStatus.CANCELLED);

    agent.awaitAssignments(
        nodes ->
            nodes.size() == 2
                && nodes.stream().allMatch(node -> node.getNode().getJobId().equals(second.id())));
    assertThat(api.job("second").reason()).isNull();
    assertThat(api.listed("/jobs?status=Cancelled", "name")).containsExactly("first");
  }

  @Test
  void aNodeReadsRangesOfItsOwnFilesWhileItsAttemptLasts() throws Exception {
    FakeAgent agent = connect("a", 1);
    String big = CSV + "33,basic,no\n".repeat(300_000);
    String dataset = upload(big);
    String base = api.upload("/models", modelFile()).as(StoredModel.class).id();
    api.post(
            "/jobs",
            "{'name': 'j', 'continue_from': '%s', 'data': {'train': '%s', 'label': 'churned'}}"
                .formatted(base, dataset))
        .expect(201);
    Assignment assignment = agent.awaitAssignments(nodes -> !nodes.isEmpty()).getFirst();
    NodeId node = assignment.getNode();
    Blob source = assignment.getDatasetsOrThrow(dataset).getSource();
    Blob scan = assignment.getDatasetsOrThrow(dataset).getScan();

    assertThat(agent.read(node, source.getKey(), 4, 3_000_000))
        .isEqualTo(big.substring(4, 3_000_004).getBytes(UTF_8));
    assertThat(agent.read(node, source.getKey(), 4, 0)).isEmpty();
    assertThat(
            DataIndex.fromBytes(agent.read(node, scan.getKey(), 0, scan.getSizeBytes()))
                .orElseThrow()
                .rows())
        .isEqualTo(300_004);
    assertThat(agent.read(node, assignment.getBaseModel().getKey(), 0, modelFile().length))
        .isEqualTo(modelFile());
    assertThatThrownBy(() -> agent.read(node, source.getKey(), 1, source.getSizeBytes()))
        .hasMessageContaining("OUT_OF_RANGE");
    assertThatThrownBy(() -> agent.read(node, "datasets/other", 0, 1))
        .hasMessageContaining("PERMISSION_DENIED");
    assertThat(api.delete("/datasets/" + dataset).problem(409, "dataset_in_use"))
        .contains("job 'j'");
    api.delete("/models/" + base).problem(409, "model_in_use");

    api.delete("/jobs/j").expect(204);
    agent.awaitNodes(0);
    assertThatThrownBy(() -> agent.read(node, source.getKey(), 0, 1))
        .hasMessageContaining("FAILED_PRECONDITION");
  }

  @Test
  void staleAndStrayNewsChangesNothing() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("j", 1);
    NodeId node = agent.awaitNodes(1).getFirst();
    NodeId stale = node.toBuilder().setAttempt(2).build();

    agent.report(stale, log("stale"), round(1, 1), failed(StepFailed.Category.USER, "stale"));
    agent.report(node.toBuilder().setRank(7).build(), log("no such rank"));
    connect("b", 1).report(node, log("not mine"), failed(StepFailed.Category.USER, "stray"));
    assertThatThrownBy(() -> agent.uploadModel(stale, modelFile()))
        .hasMessageContaining("FAILED_PRECONDITION");
    assertThat(api.job("j").status()).isEqualTo(JobStatus.CREATED);
    assertThat(api.get("/jobs/j/logs").text()).isEmpty();

    agent.uploadModel(node, modelFile());
    api.post("/jobs/j/cancel", "").expect(200);
    agent.report(node, succeeded());
    assertThat(api.job("j").status()).isEqualTo(JobStatus.CANCELLED);
    assertThat(api.listed("/models", "id")).isEmpty();
  }

  @Test
  void jobsLogsAndModelsSurviveARestartAndNoReportCountsTwice() throws Exception {
    FakeAgent agent = connect("a", 1);
    submit("done", 1);
    agent.finish(agent.awaitNodes(1).getFirst());
    agent.awaitNodes(0);
    submit("busy", 1);
    Assignment busy = agent.awaitAssignments(nodes -> nodes.size() == 1).getFirst();
    agent.report(busy.getNode(), running("boosting"), log("one"), round(1, 0.5));
    submit("queued", 1);
    String token = service.token();
    var follower =
        Api.HTTP.send(
            api.request("/jobs/busy/logs?follow=true").build(),
            HttpResponse.BodyHandlers.ofInputStream());

    service.stop();
    assertThat(agent.awaitEnd().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
    assertThatThrownBy(follower.body()::readAllBytes).isInstanceOf(IOException.class);
    assertThat(service.home().resolve("url")).doesNotExist();
    service.start();
    service.pass(5);

    assertThat(service.token()).isEqualTo(token);
    assertThat(agent.dial()).isEqualTo(4);
    assertThat(agent.awaitAssignments(_ -> true)).containsExactly(busy);
    agent.rewindTo(2);
    agent.report(busy.getNode(), log("one"), round(1, 0.5), log("two"), round(2, 0.25));
    agent.finish(busy.getNode());
    assertThat(api.job("busy").status()).isEqualTo(JobStatus.COMPLETE);
    assertThat(api.get("/jobs/busy/logs?step=node-0").text()).isEqualTo("one\ntwo\n");
    assertThat(api.get("/jobs/busy/metrics").json().at("/train/logloss")).hasToString("[0.5,0.25]");
    assertThat(api.get("/jobs/done/model").response().body()).isEqualTo(modelFile());
    agent.awaitAssignments(
        nodes -> nodes.size() == 1 && nodes.getFirst().getJobName().equals("queued"));
  }

  @Test
  void ofManySubmissionsUnderOneNameOneWins() throws Exception {
    String spec =
        "{'name': 'same', 'data': {'train': '%s', 'label': 'churned'}}".formatted(upload(CSV));
    Callable<Api.Answer> submission = () -> api.post("/jobs", spec);
    List<Api.Answer> answers;
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      answers =
          threads.invokeAll(Collections.nCopies(8, submission)).stream()
              .map(Future::resultNow)
              .sorted(Comparator.comparingInt(Api.Answer::status))
              .toList();
    }

    answers.getFirst().expect(201);
    answers.stream().skip(1).forEach(answer -> answer.problem(409, "job_name_in_use"));
  }

  @Test
  void pagesNeitherSkipNorRepeatWhenJobsComeAndGo() throws Exception {
    for (String name : List.of("a", "b", "c", "d")) {
      submit(name, 1);
    }
    String next = api.get("/jobs?page_size=2").json().get("next_page_token").asString();
    submit("e", 1);
    api.delete("/jobs/c").expect(204);

    assertThat(api.listed("/jobs?page_size=2&page_token=" + next, "name"))
        .containsExactly("b", "a");
    assertThat(
            api.get("/jobs?page_size=2&page_token=" + next).json().get("next_page_token").isNull())
        .isTrue();
  }
}
