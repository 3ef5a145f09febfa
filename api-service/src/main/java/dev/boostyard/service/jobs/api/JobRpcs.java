package dev.boostyard.service.jobs.api;

import com.google.protobuf.Empty;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.ResumeRequest;
import dev.boostyard.grpc.v1.CancelJobRequest;
import dev.boostyard.grpc.v1.DeleteJobRequest;
import dev.boostyard.grpc.v1.DownloadJobArtifactRequest;
import dev.boostyard.grpc.v1.DownloadJobModelRequest;
import dev.boostyard.grpc.v1.DownloadJobOutOfFoldRequest;
import dev.boostyard.grpc.v1.DownloadJobPartRequest;
import dev.boostyard.grpc.v1.DownloadModelRequest;
import dev.boostyard.grpc.v1.FileChunk;
import dev.boostyard.grpc.v1.GetJobMetricsRequest;
import dev.boostyard.grpc.v1.GetJobRequest;
import dev.boostyard.grpc.v1.Job;
import dev.boostyard.grpc.v1.JobMetrics;
import dev.boostyard.grpc.v1.JobServiceGrpc;
import dev.boostyard.grpc.v1.ListJobArtifactsRequest;
import dev.boostyard.grpc.v1.ListJobArtifactsResponse;
import dev.boostyard.grpc.v1.ListJobEventsRequest;
import dev.boostyard.grpc.v1.ListJobEventsResponse;
import dev.boostyard.grpc.v1.ListJobPartsRequest;
import dev.boostyard.grpc.v1.ListJobPartsResponse;
import dev.boostyard.grpc.v1.ListJobTrialsRequest;
import dev.boostyard.grpc.v1.ListJobTrialsResponse;
import dev.boostyard.grpc.v1.ListJobsRequest;
import dev.boostyard.grpc.v1.ListJobsResponse;
import dev.boostyard.grpc.v1.LogLine;
import dev.boostyard.grpc.v1.ReadJobLogsRequest;
import dev.boostyard.grpc.v1.ResumeJobRequest;
import dev.boostyard.grpc.v1.SubmitJobRequest;
import dev.boostyard.grpc.v1.SuspendJobRequest;
import dev.boostyard.grpc.v1.WatchJobRequest;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.artifacts.Artifacts;
import dev.boostyard.service.artifacts.Attachments;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.errors.Statuses;
import dev.boostyard.service.jobs.JobResults;
import dev.boostyard.service.jobs.JobWatch;
import dev.boostyard.service.jobs.Jobs;
import dev.boostyard.service.jobs.Submissions;
import dev.boostyard.service.jobs.journal.LogFollower;
import dev.boostyard.service.models.ModelRpcs;
import dev.boostyard.service.rpc.Messages;
import dev.boostyard.service.rpc.Outbound;
import dev.boostyard.service.rpc.Records;
import dev.boostyard.service.rpc.Rpc;
import dev.boostyard.store.jobs.StepState;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** What the controllers of this package do, over gRPC. */
@Service
class JobRpcs extends JobServiceGrpc.JobServiceImplBase {
  private static final Job JOB = Job.getDefaultInstance();

  private final Submissions submissions;
  private final Jobs jobs;
  private final JobWatch watch;
  private final LogFollower follower;
  private final ModelRpcs models;
  private final Artifacts artifacts;
  private final JobResults results;
  private final Attachments attachments;

  JobRpcs(
      Submissions submissions,
      Jobs jobs,
      JobWatch watch,
      LogFollower follower,
      ModelRpcs models,
      Artifacts artifacts,
      JobResults results,
      Attachments attachments) {
    this.submissions = submissions;
    this.jobs = jobs;
    this.watch = watch;
    this.follower = follower;
    this.models = models;
    this.artifacts = artifacts;
    this.results = results;
    this.attachments = attachments;
  }

  @Override
  public void submitJob(SubmitJobRequest request, StreamObserver<Job> answer) {
    String key = Records.orNull(request.getIdempotencyKey());
    Rpc.unary(
        request,
        answer,
        JOB,
        caller -> submissions.submit(caller, Records.from(request.getSpec(), JobSpec.class), key));
  }

  @Override
  public void getJob(GetJobRequest request, StreamObserver<Job> answer) {
    Rpc.unary(request, answer, JOB, caller -> jobs.get(caller, request.getName()));
  }

  @Override
  public void listJobs(ListJobsRequest request, StreamObserver<ListJobsResponse> answer) {
    var page = Records.page(request.getPageSize(), request.getPageToken());
    Rpc.unary(
        request,
        answer,
        ListJobsResponse.getDefaultInstance(),
        caller -> jobs.list(caller, statusOf(request), page));
  }

  private static @Nullable JobStatus statusOf(ListJobsRequest request) {
    return switch (request.getStatus()) {
      case JOB_STATUS_UNSPECIFIED -> null;
      case UNRECOGNIZED ->
          throw ApiException.invalid("there is no status %d", request.getStatusValue());
      default -> JobStatus.valueOf(request.getStatus().name().substring("JOB_STATUS_".length()));
    };
  }

  @Override
  public void watchJob(WatchJobRequest request, StreamObserver<Job> states) {
    Rpc.sending(
        request,
        states,
        (caller, out) -> {
          JobWatch.Sink sink =
              (job, hasChanged) -> {
                out.requireClient();
                if (hasChanged) {
                  out.send(Messages.from(job, JOB));
                }
              };
          if (!watch.watch(caller, request.getName(), sink)) {
            throw Statuses.cutOff();
          }
        });
  }

  @Override
  public void readJobLogs(ReadJobLogsRequest request, StreamObserver<LogLine> lines) {
    Rpc.sending(request, lines, (caller, out) -> sendLog(caller, request, out));
  }

  private void sendLog(Caller caller, ReadJobLogsRequest request, Outbound<LogLine> out)
      throws IOException, InterruptedException {
    String step = Records.orNull(request.getStep());
    UUID job = jobs.idOfJobWithStep(caller, request.getName(), step);
    var lines = new LogFollower.Request(caller, job, step, request.getAfter(), request.getFollow());
    if (follower.read(lines, new LineSink(out)) == LogFollower.Stop.CUT_OFF) {
      throw Statuses.cutOff();
    }
  }

  @Override
  public void getJobMetrics(GetJobMetricsRequest request, StreamObserver<JobMetrics> answer) {
    Rpc.unary(
        request,
        answer,
        JobMetrics.getDefaultInstance(),
        caller -> jobs.metrics(caller, request.getName()));
  }

  @Override
  public void listJobEvents(
      ListJobEventsRequest request, StreamObserver<ListJobEventsResponse> answer) {
    var page = Records.page(request.getPageSize(), request.getPageToken());
    Rpc.unary(
        request,
        answer,
        ListJobEventsResponse.getDefaultInstance(),
        caller -> jobs.events(caller, request.getName(), page));
  }

  @Override
  public void downloadJobModel(DownloadJobModelRequest request, StreamObserver<FileChunk> chunks) {
    var model = DownloadModelRequest.newBuilder().setFormatValue(request.getFormatValue());
    Rpc.sending(
        request,
        chunks,
        (caller, out) ->
            models.send(caller, model.setId(jobs.modelId(caller, request.getName())).build(), out));
  }

  @Override
  public void listJobArtifacts(
      ListJobArtifactsRequest request, StreamObserver<ListJobArtifactsResponse> answer) {
    var page = Records.page(request.getPageSize(), request.getPageToken());
    Rpc.unary(
        request,
        answer,
        ListJobArtifactsResponse.getDefaultInstance(),
        caller ->
            artifacts.list(caller, request.getName(), Records.orNull(request.getStep()), page));
  }

  @Override
  public void downloadJobArtifact(
      DownloadJobArtifactRequest request, StreamObserver<FileChunk> chunks) {
    String step = request.getStep().isEmpty() ? StepState.nameOf(0) : request.getStep();
    Rpc.sending(
        request,
        chunks,
        (caller, out) ->
            attachments.send(
                artifacts.find(caller, request.getName(), step, request.getPath()), out));
  }

  @Override
  public void listJobTrials(
      ListJobTrialsRequest request, StreamObserver<ListJobTrialsResponse> answer) {
    var page = Records.page(request.getPageSize(), request.getPageToken());
    Rpc.unary(
        request,
        answer,
        ListJobTrialsResponse.getDefaultInstance(),
        caller -> results.trials(caller, request.getName(), page));
  }

  @Override
  public void downloadJobOutOfFold(
      DownloadJobOutOfFoldRequest request, StreamObserver<FileChunk> chunks) {
    Rpc.sending(
        request,
        chunks,
        (caller, out) ->
            attachments.send(results.outOfFold(caller, request.getName()).blob(), out));
  }

  @Override
  public void listJobParts(
      ListJobPartsRequest request, StreamObserver<ListJobPartsResponse> answer) {
    var page = Records.page(request.getPageSize(), request.getPageToken());
    Rpc.unary(
        request,
        answer,
        ListJobPartsResponse.getDefaultInstance(),
        caller -> results.parts(caller, request.getName(), page));
  }

  @Override
  public void downloadJobPart(DownloadJobPartRequest request, StreamObserver<FileChunk> chunks) {
    Rpc.sending(
        request,
        chunks,
        (caller, out) ->
            attachments.send(
                results.part(caller, request.getName(), request.getNumber()).blob(), out));
  }

  @Override
  public void suspendJob(SuspendJobRequest request, StreamObserver<Job> answer) {
    Rpc.unary(request, answer, JOB, caller -> jobs.suspend(caller, request.getName()));
  }

  @Override
  public void resumeJob(ResumeJobRequest request, StreamObserver<Job> answer) {
    Rpc.unary(
        request,
        answer,
        JOB,
        caller ->
            jobs.resume(
                caller, request.getName(), Records.from(request, ResumeRequest.class, "name")));
  }

  @Override
  public void cancelJob(CancelJobRequest request, StreamObserver<Job> answer) {
    Rpc.unary(request, answer, JOB, caller -> jobs.cancel(caller, request.getName()));
  }

  @Override
  public void deleteJob(DeleteJobRequest request, StreamObserver<Empty> answer) {
    Rpc.action(request, answer, caller -> jobs.delete(caller, request.getName()));
  }

  private record LineSink(Outbound<LogLine> out) implements LogFollower.Sink {
    @Override
    public void write(dev.boostyard.api.LogLine line) throws IOException {
      out.send(Messages.from(line, LogLine.getDefaultInstance()));
    }

    @Override
    public void flush() throws IOException {
      out.requireClient();
    }
  }
}
