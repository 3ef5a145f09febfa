package dev.boostyard.service;

import static io.grpc.Status.Code.ALREADY_EXISTS;
import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static io.grpc.Status.Code.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Token;
import dev.boostyard.grpc.v1.CancelJobRequest;
import dev.boostyard.grpc.v1.DeleteJobRequest;
import dev.boostyard.grpc.v1.DownloadJobArtifactRequest;
import dev.boostyard.grpc.v1.DownloadJobModelRequest;
import dev.boostyard.grpc.v1.FileChunk;
import dev.boostyard.grpc.v1.GetJobMetricsRequest;
import dev.boostyard.grpc.v1.GetJobRequest;
import dev.boostyard.grpc.v1.Job;
import dev.boostyard.grpc.v1.JobCode;
import dev.boostyard.grpc.v1.JobData;
import dev.boostyard.grpc.v1.JobEvent;
import dev.boostyard.grpc.v1.JobServiceGrpc;
import dev.boostyard.grpc.v1.JobSpec;
import dev.boostyard.grpc.v1.JobStatus;
import dev.boostyard.grpc.v1.ListJobArtifactsRequest;
import dev.boostyard.grpc.v1.ListJobEventsRequest;
import dev.boostyard.grpc.v1.ListJobTrialsRequest;
import dev.boostyard.grpc.v1.ListJobsRequest;
import dev.boostyard.grpc.v1.LogLine;
import dev.boostyard.grpc.v1.ReadJobLogsRequest;
import dev.boostyard.grpc.v1.ResumeJobRequest;
import dev.boostyard.grpc.v1.SearchValues;
import dev.boostyard.grpc.v1.StepStatus;
import dev.boostyard.grpc.v1.SubmitJobRequest;
import dev.boostyard.grpc.v1.SuspendJobRequest;
import dev.boostyard.grpc.v1.TrialStatus;
import dev.boostyard.grpc.v1.WatchJobRequest;
import dev.boostyard.protocol.Trials;
import dev.boostyard.protocol.v1.CodeSupport;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Report;
import dev.boostyard.protocol.v1.TrialEnded;
import dev.boostyard.service.artifacts.ArtifactSweep;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GrpcJobsTest extends GrpcTestBase {
  private static final WatchJobRequest WATCH = WatchJobRequest.newBuilder().setName("j").build();
  private static final ReadJobLogsRequest FOLLOW =
      ReadJobLogsRequest.newBuilder().setName("j").setFollow(true).build();

  private JobServiceGrpc.JobServiceBlockingStub jobs;
  private JobSpec.Builder spec;

  @BeforeEach
  void describeAJob() throws Exception {
    jobs = JobServiceGrpc.newBlockingStub(channel);
    spec =
        JobSpec.newBuilder()
            .setName("j")
            .setData(JobData.newBuilder().setTrain(upload(CSV)).addLabel("churned"));
  }

  private Job submit(JobSpec.Builder job) {
    return jobs.submitJob(SubmitJobRequest.newBuilder().setSpec(job).build());
  }

  @Test
  void aJobIsWatchedAndFollowedToItsModel() throws Exception {
    submit(spec);
    Iterator<Job> states = jobs.watchJob(WATCH);
    Iterator<LogLine> lines = jobs.readJobLogs(FOLLOW);
    var download = DownloadJobModelRequest.newBuilder().setName("j").build();
    assertThat(states.next().getStatus()).isEqualTo(JobStatus.JOB_STATUS_CREATED);
    refusal(FAILED_PRECONDITION, "model_not_ready", () -> jobs.downloadJobModel(download).next());

    FakeAgent agent = connect("a", 1);
    NodeId node = agent.awaitNodes(1).getFirst();
    agent.report(
        node, FakeAgent.running("boosting"), FakeAgent.log("one"), FakeAgent.round(1, 0.5));
    assertThat(lines.next().getText()).isEqualTo("one");
    Job running = Iterators.find(states, job -> job.getProgress().getRound() == 1);
    assertThat(running.getSteps(0).getStatus()).isEqualTo(StepStatus.STEP_STATUS_RUNNING);
    agent.report(node, FakeAgent.log("two"), FakeAgent.round(2, Double.NaN));
    agent.finish(node);

    Job complete = Iterators.getLast(states);
    assertThat(complete.getStatus()).isEqualTo(JobStatus.JOB_STATUS_COMPLETE);
    assertThat(complete.getModel()).isEqualTo(api.job("j").model());
    assertThat(complete.getFinishedAt().getSeconds())
        .isEqualTo(api.job("j").finishedAt().getEpochSecond());
    assertThat(jobs.getJob(GetJobRequest.newBuilder().setName("j").build())).isEqualTo(complete);
    List<LogLine> rest = Lists.newArrayList(lines);
    assertThat(rest).extracting(LogLine::getText).containsExactly("two");
    assertThat(Lists.newArrayList(jobs.readJobLogs(FOLLOW.toBuilder().setAfter(1).build())))
        .isEqualTo(rest);
    assertThat(
            jobs.getJobMetrics(GetJobMetricsRequest.newBuilder().setName("j").build())
                .getSetsOrThrow("train")
                .getMetricsOrThrow("logloss")
                .getValuesList())
        .containsExactly(0.5, Double.NaN);
    assertThat(joined(jobs.downloadJobModel(download)).toByteArray()).isEqualTo(modelFile());
  }

  @Test
  void aSpecMeansWhatItDoesInJson() throws Exception {
    String seed = "9007199254740993";
    spec.setParams(struct(Map.of("max_depth", 3, "eta", 0.1, "seed", seed))).putTags("a", "b");
    var keyed = SubmitJobRequest.newBuilder().setSpec(spec).setIdempotencyKey("k").build();

    Job job = jobs.submitJob(keyed);

    assertThat(api.job("j").spec().params())
        .containsEntry("max_depth", 3)
        .containsEntry("eta", 0.1);
    assertThat(job.getSpec().getParams().getFieldsOrThrow("seed").getStringValue()).isEqualTo(seed);
    assertThat(job.getSpec().getTagsMap()).isEqualTo(Map.of("a", "b"));
    assertThat(job.getSpec().getNumBoostRound()).isEqualTo(100);
    assertThat(job.getSpec().hasEarlyStoppingRounds()).isFalse();
    assertThat(jobs.submitJob(keyed).getId()).isEqualTo(job.getId());
    assertThat(submit(job.getSpec().toBuilder().setName("again")).getSpec().getParams())
        .isEqualTo(job.getSpec().getParams());
    refusal(ALREADY_EXISTS, "job_name_in_use", () -> submit(spec));
  }

  @Test
  void codeNeedsItsRightAndLeavesArtifacts() throws Exception {
    var code = JobSpec.newBuilder().setName("j").setCode(JobCode.newBuilder().addCommand("true"));
    var member =
        JobServiceGrpc.newBlockingStub(channelWith(api.newToken("'role': 'member'").secret()));
    refusal(
        PERMISSION_DENIED,
        "forbidden",
        () -> member.submitJob(SubmitJobRequest.newBuilder().setSpec(code).build()));
    FakeAgent agent = newAgent("a", 1);
    agent.hello.setCode(CodeSupport.CODE_ISOLATED);
    agent.dial();
    assertThat(submit(code).getSpec().getCode().getCommandList()).containsExactly("true");
    String text = "0123456789".repeat(100_000);
    agent.uploadArtifact(agent.awaitNodes(1).getFirst(), "out/a.txt", text);

    var listed = jobs.listJobArtifacts(ListJobArtifactsRequest.newBuilder().setName("j").build());
    var file =
        DownloadJobArtifactRequest.newBuilder().setName("j").setPath(listed.getItems(0).getPath());

    assertThat(joined(jobs.downloadJobArtifact(file.build())).toStringUtf8()).isEqualTo(text);
    api.delete("/jobs/j").expect(204);
    service.bean(ArtifactSweep.class).runOnce();
  }

  private static ByteString joined(Iterator<FileChunk> chunks) {
    return ByteString.copyFrom(Lists.newArrayList(Iterators.transform(chunks, FileChunk::getData)));
  }

  @Test
  void mistakesAreNamed() {
    var misspelt = spec.clone().setParams(struct(Map.of("max_dept", 3)));
    assertThat(refusal(INVALID_ARGUMENT, "invalid_parameter", () -> submit(misspelt)))
        .contains("max_depth");
    assertThat(
            refusal(INVALID_ARGUMENT, "invalid_request", () -> submit(spec.clone().setNumNodes(0))))
        .contains("num_nodes is 0");
    var later =
        UnknownFieldSet.newBuilder()
            .addField(999, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();
    var tooNew = spec.clone().setData(spec.getData().toBuilder().setUnknownFields(later));
    assertThat(refusal(INVALID_ARGUMENT, "invalid_request", () -> submit(tooNew)))
        .contains("[999] of JobData");
    var longName = GetJobRequest.newBuilder().setName("🌲".repeat(5000)).build();
    assertThat(refusal(NOT_FOUND, "job_not_found", () -> jobs.getJob(longName)))
        .contains("🌲...🌲")
        .hasSizeLessThan(300);
  }

  @Test
  void jobsAreListedAndSteered() {
    submit(spec);
    submit(spec.clone().setName("k"));
    var firstPage = jobs.listJobs(ListJobsRequest.newBuilder().setPageSize(1).build());
    var lastPage =
        jobs.listJobs(
            ListJobsRequest.newBuilder().setPageToken(firstPage.getNextPageToken()).build());
    assertThat(firstPage.getItemsList()).extracting(Job::getName).containsExactly("k");
    assertThat(lastPage.getItemsList()).extracting(Job::getName).containsExactly("j");
    assertThat(lastPage.getNextPageToken()).isEmpty();

    jobs.suspendJob(SuspendJobRequest.newBuilder().setName("j").build());
    var suspended = ListJobsRequest.newBuilder().setStatus(JobStatus.JOB_STATUS_SUSPENDED).build();
    assertThat(jobs.listJobs(suspended).getItemsList())
        .extracting(Job::getName)
        .containsExactly("j");
    Job resumed = jobs.resumeJob(ResumeJobRequest.newBuilder().setName("j").setNumNodes(2).build());
    assertThat(resumed.getStepsCount()).isEqualTo(2);
    jobs.cancelJob(CancelJobRequest.newBuilder().setName("j").build());

    assertThat(
            jobs.listJobEvents(ListJobEventsRequest.newBuilder().setName("j").build())
                .getItemsList())
        .extracting(JobEvent::getReason)
        .containsExactly("Submitted", "Suspended", "Resumed", "Cancelled");
  }

  @Test
  void aWatchEndsWithItsJobsDeletion() {
    submit(spec);
    Iterator<Job> states = jobs.watchJob(WATCH);
    states.next();

    jobs.deleteJob(DeleteJobRequest.newBuilder().setName("j").build());

    refusal(NOT_FOUND, "job_not_found", () -> Iterators.size(states));
  }

  @Test
  void streamsEndWithTheirToken() throws Exception {
    submit(spec);
    FakeAgent agent = connect("a", 1);
    agent.report(agent.awaitNodes(1).getFirst(), FakeAgent.log("one"));
    Token token = api.newToken("'role': 'viewer'");
    var viewer = JobServiceGrpc.newBlockingStub(channelWith(token.secret()));
    List<Iterator<?>> streams = List.of(viewer.watchJob(WATCH), viewer.readJobLogs(FOLLOW));
    streams.forEach(Iterator::next);

    api.delete("/tokens/" + token.id()).expect(204);

    streams.forEach(stream -> refusal(UNAVAILABLE, "unavailable", () -> Iterators.size(stream)));
  }

  @Test
  void aSearchKeepsItsChoicesAndListsItsTrials() throws Exception {
    var jobs = JobServiceGrpc.newBlockingStub(channel);
    var depths =
        SearchValues.newBuilder()
            .addAllChoices(struct(Map.of("a", 3, "b", "5")).getFieldsMap().values())
            .build();
    var request = SubmitJobRequest.newBuilder();
    JobSpec.Builder spec = request.getSpecBuilder().setName("search");
    spec.getDataBuilder().setTrain(upload(CSV)).addLabel("churned").setFolds(2);
    spec.getSearchBuilder().setMethod("grid").putSpace("max_depth", depths);
    FakeAgent agent = connect("a", 1);

    assertThat(jobs.submitJob(request.build()).getSpec().getSearch()).isEqualTo(spec.getSearch());
    var trial =
        new dev.boostyard.engine.Trial(
            1,
            dev.boostyard.engine.Trial.Status.PRUNED,
            Map.of("max_depth", 3),
            "logloss",
            4,
            List.of(0.25, 0.75),
            List.of(),
            9,
            1,
            null);
    String json = ApiJson.mapper().writeValueAsString(Trials.toApi(trial));
    agent.report(
        agent.awaitNodes(1).getFirst(),
        Report.newBuilder().setTrial(TrialEnded.newBuilder().setTrialJson(json).setTotal(2)));

    var listed =
        jobs.listJobTrials(ListJobTrialsRequest.newBuilder().setName("search").build()).getItems(0);
    assertThat(listed.getStatus()).isEqualTo(TrialStatus.TRIAL_STATUS_PRUNED);
    assertThat(listed.getScore()).isEqualTo(0.5);
    assertThat(listed.getParams()).isEqualTo(struct(Map.of("max_depth", 3)));
    assertThat(
            jobs.getJob(GetJobRequest.newBuilder().setName("search").build()).getTrials().getBest())
        .isEqualTo(listed);
  }
}
