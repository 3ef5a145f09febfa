package dev.boostyard.service.agents;

import dev.boostyard.api.Quantities;
import dev.boostyard.blobs.Draft;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.ArtifactPart;
import dev.boostyard.protocol.v1.ArtifactReceived;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.artifacts.Artifacts;
import dev.boostyard.service.datasets.Uploads;
import dev.boostyard.service.jobs.reports.NodeReports;
import dev.boostyard.service.jobs.reports.RoomWaits;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.support.Names;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.agents.AgentRepository;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobRepository;
import dev.boostyard.store.jobs.JobState;
import dev.boostyard.store.journal.ArtifactStore;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Receives the files of nodes that run code, and the results of our own engine. */
@Component
class ArtifactUploads {
  private final JobRepository jobs;
  private final AgentRepository agents;
  private final ArtifactStore store;
  private final Blobs blobs;
  private final RoomWaits waits;
  private final TransactionTemplate transaction;
  private final Clock clock;
  private final long maxBytes;

  ArtifactUploads(
      JobRepository jobs,
      AgentRepository agents,
      ArtifactStore store,
      Blobs blobs,
      RoomWaits waits,
      TransactionTemplate transaction,
      Clock clock,
      Uploads uploads) {
    this.jobs = jobs;
    this.agents = agents;
    this.store = store;
    this.blobs = blobs;
    this.waits = waits;
    this.transaction = transaction;
    this.clock = clock;
    this.maxBytes = uploads.maxBytes();
  }

  StreamObserver<ArtifactPart> receive(Caller caller, StreamObserver<ArtifactReceived> answer) {
    return new FileUpload<>(blobs, waits, answer) {
      private ArtifactPart first = ArtifactPart.getDefaultInstance();
      private long room;
      private boolean isResult;

      @Override
      NodeId begin(ArtifactPart part) {
        first = part;
        transaction.executeWithoutResult(
            _ -> {
              JobEntity job = lockOwnJob(caller, part);
              isResult = isResult(job, part);
              room = roomFor(job, part);
            });
        return part.getNode();
      }

      @Override
      void append(ArtifactPart part, Draft draft) throws IOException {
        requireRoom(draft.size() + part.getData().size(), room, isResult);
        draft.append(part.getData().newInput());
      }

      @Override
      ArtifactReceived keep(Draft draft) throws IOException {
        blobs.commit(
            "artifacts",
            List.of(draft),
            stored -> transaction.execute(_ -> add(caller, first, stored.getFirst())));
        return ArtifactReceived.getDefaultInstance();
      }
    };
  }

  private BlobRef add(Caller caller, ArtifactPart named, BlobRef file) {
    JobEntity job = lockOwnJob(caller, named);
    int rank = rankOf(job, named);
    requireRoom(file.size(), roomFor(job, named), isResult(job, named));
    RoomWaits.endForFile(job);
    if (store.find(job.id(), rank, named.getPath()).isPresent()) {
      blobs.deleteAfterCommit(file); // An earlier try, or attempt, has sent the same.
    } else {
      store.add(job.id(), rank, named.getPath(), file, clock.instant());
    }
    return file;
  }

  private static boolean isResult(JobEntity job, ArtifactPart named) {
    return job.scores() || (!job.runsCode() && named.getPath().equals(AgentProtocol.OUT_OF_FOLD));
  }

  private static int rankOf(JobEntity job, ArtifactPart named) {
    return isResult(job, named) ? ArtifactStore.RESULTS : named.getNode().getRank();
  }

  /** The node may have ended: what the code of a failed or cancelled job leaves is worth having. */
  private JobEntity lockOwnJob(Caller caller, ArtifactPart named) {
    NodeId node = named.getNode();
    return Names.id(node.getJobId())
        .flatMap(jobs::findLockedById)
        .filter(job -> caller.serves(job.team()) && ranOn(caller, job.state(), node))
        .filter(job -> !isResult(job, named) || NodeReports.isLive(job.state(), node))
        .orElseThrow(AssignmentBook::attemptIsOver);
  }

  private boolean ranOn(Caller caller, JobState job, NodeId node) {
    return node.getAttempt() == job.attempt().number()
        && node.getRank() >= 0
        && node.getRank() < job.steps().size()
        && agents
            .findById(job.steps().get(node.getRank()).agent())
            .filter(agent -> agent.usesToken(caller.tokenId()))
            .isPresent();
  }

  private long roomFor(JobEntity job, ArtifactPart named) {
    if (!Artifacts.isValidPath(named.getPath())) {
      throw Status.INVALID_ARGUMENT.withDescription(Artifacts.PATH_RULE).asRuntimeException();
    }
    ArtifactStore.Usage used = store.usageBeside(job.id(), rankOf(job, named), named.getPath());
    if (used.files() >= AgentProtocol.MAX_ARTIFACTS) {
      throw Status.OUT_OF_RANGE
          .withDescription("a node may leave " + AgentProtocol.MAX_ARTIFACTS + " files")
          .asRuntimeException();
    }
    return maxBytes - used.bytes();
  }

  private void requireRoom(long bytes, long room, boolean isResult) {
    if (bytes > room) {
      String rule =
          isResult
              ? "this service stores up to %s of a job's results; give scores a destination, or ask"
                  + " an operator to raise BOOSTYARD_MAX_UPLOAD"
              : "a node may leave %s in all";
      throw Status.OUT_OF_RANGE
          .withDescription(rule.formatted(Quantities.formatBytes(maxBytes)))
          .asRuntimeException();
    }
  }
}
