package dev.boostyard.service.agents;

import dev.boostyard.protocol.v1.AgentMessage;
import dev.boostyard.protocol.v1.AgentServiceGrpc;
import dev.boostyard.protocol.v1.ArtifactPart;
import dev.boostyard.protocol.v1.ArtifactReceived;
import dev.boostyard.protocol.v1.BlobPart;
import dev.boostyard.protocol.v1.CheckpointPart;
import dev.boostyard.protocol.v1.ModelPart;
import dev.boostyard.protocol.v1.ModelReceived;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.PartRecorded;
import dev.boostyard.protocol.v1.ReadBlobRequest;
import dev.boostyard.protocol.v1.ReadTrialsRequest;
import dev.boostyard.protocol.v1.RelayCertificate;
import dev.boostyard.protocol.v1.RelayKey;
import dev.boostyard.protocol.v1.ScoredPart;
import dev.boostyard.protocol.v1.ServiceMessage;
import dev.boostyard.protocol.v1.StoredTrials;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.GrpcCaller;
import dev.boostyard.service.admission.Admission;
import dev.boostyard.service.jobs.checks.ModelLimit;
import dev.boostyard.service.jobs.reports.NodeReports;
import dev.boostyard.service.jobs.reports.PartReports;
import dev.boostyard.service.sites.Certificates;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.journal.Checkpoints;
import dev.boostyard.store.journal.TrialStore;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.function.Function;
import org.springframework.stereotype.Service;

/** The gRPC service that agents call. */
@Service
class AgentEndpoint extends AgentServiceGrpc.AgentServiceImplBase {
  /** The longest of them fit in one message. */
  private static final int TRIALS_AT_ONCE = 8;

  private final AgentSession.Services services;
  private final Blobs blobs;
  private final ModelLimit modelLimit;
  private final Certificates certificates;
  private final NodeReports reports;
  private final Checkpoints checkpoints;
  private final ArtifactUploads artifacts;
  private final PartReports partReports;
  private final TrialStore trials;
  private final Admission admission;

  AgentEndpoint(
      AgentSession.Services services,
      Blobs blobs,
      ModelLimit modelLimit,
      NodeReports reports,
      Checkpoints checkpoints,
      ArtifactUploads artifacts,
      PartReports partReports,
      TrialStore trials,
      Admission admission,
      Certificates certificates) {
    this.certificates = certificates;
    this.artifacts = artifacts;
    this.partReports = partReports;
    this.trials = trials;
    this.admission = admission;
    this.checkpoints = checkpoints;
    this.services = services;
    this.blobs = blobs;
    this.modelLimit = modelLimit;
    this.reports = reports;
  }

  @Override
  public StreamObserver<AgentMessage> connect(StreamObserver<ServiceMessage> down) {
    return new AgentCall(
        services, GrpcCaller.get(), (ServerCallStreamObserver<ServiceMessage>) down);
  }

  @Override
  public void readBlob(ReadBlobRequest request, StreamObserver<BlobPart> parts) {
    try {
      BlobRef blob = services.book().blobFor(GrpcCaller.get(), request.getNode(), request.getKey());
      if (request.getOffset() < 0
          || request.getLength() < 0
          || request.getLength() > blob.size() - request.getOffset()) {
        throw Status.OUT_OF_RANGE
            .withDescription("the blob has %d bytes".formatted(blob.size()))
            .asRuntimeException();
      }
      new BlobDownload(
              blobs.read(blob, request.getOffset(), request.getLength()),
              request.getLength(),
              (ServerCallStreamObserver<BlobPart>) parts)
          .start();
    } catch (IOException | RuntimeException e) {
      parts.onError(GrpcErrors.of(e));
    }
  }

  @Override
  public StreamObserver<ModelPart> uploadModel(StreamObserver<ModelReceived> answer) {
    Caller caller = GrpcCaller.get();
    return new ModelUpload(
        admission,
        blobs,
        services.waits(),
        modelLimit,
        reports,
        node -> services.book().liveJob(caller, node),
        answer);
  }

  @Override
  public StreamObserver<ArtifactPart> uploadArtifact(StreamObserver<ArtifactReceived> answer) {
    return artifacts.receive(GrpcCaller.get(), answer);
  }

  @Override
  public void readCheckpoints(NodeId node, StreamObserver<CheckpointPart> parts) {
    try {
      JobEntity job = services.book().liveJob(GrpcCaller.get(), node);
      new CheckpointDownload(checkpoints, job, (ServerCallStreamObserver<CheckpointPart>) parts)
          .start();
    } catch (RuntimeException e) {
      parts.onError(GrpcErrors.of(e));
    }
  }

  @Override
  public void certifyRelay(RelayKey key, StreamObserver<RelayCertificate> answer) {
    reply(answer, key.getNode(), job -> certificates.certifyRelay(job, key));
  }

  @Override
  public void readTrials(ReadTrialsRequest request, StreamObserver<StoredTrials> answer) {
    NodeId node = request.getNode();
    reply(
        answer,
        node,
        job -> {
          var next = StoredTrials.newBuilder();
          trials
              .listJson(job.id(), node.getAttempt(), request.getAfter(), TRIALS_AT_ONCE)
              .forEach(next::addTrialJson);
          return next.build();
        });
  }

  @Override
  public void recordPart(ScoredPart part, StreamObserver<PartRecorded> answer) {
    reply(
        answer,
        part.getNode(),
        job -> {
          if (!partReports.add(job.id(), part)) {
            throw AssignmentBook.attemptIsOver();
          }
          return PartRecorded.getDefaultInstance();
        });
  }

  /** Answers a call about one of the caller's live nodes. */
  private <T> void reply(StreamObserver<T> answer, NodeId node, Function<JobEntity, T> call) {
    try {
      answer.onNext(call.apply(services.book().liveJob(GrpcCaller.get(), node)));
      answer.onCompleted();
    } catch (RuntimeException e) {
      answer.onError(GrpcErrors.of(e));
    }
  }
}
