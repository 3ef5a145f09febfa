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
import java.util.UUID;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Receives the files of nodes that run code. */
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

      @Override
      NodeId begin(ArtifactPart part) {
        first = part;
        room = transaction.execute(_ -> roomFor(lockOwnJob(caller, part.getNode()), part));
        return part.getNode();
      }

      @Override
      void append(ArtifactPart part, Draft draft) throws IOException {
        requireRoom(draft.size() + part.getData().size(), room);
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
    UUID job = lockOwnJob(caller, named.getNode());
    int rank = named.getNode().getRank();
    requireRoom(file.size(), roomFor(job, named));
    jobs.findById(job).ifPresent(RoomWaits::endForFile);
    if (store.find(job, rank, named.getPath()).isPresent()) {
      blobs.deleteAfterCommit(file); // The answer to an earlier try was lost.
    } else {
      store.add(job, rank, named.getPath(), file, clock.instant());
    }
    return file;
  }

  /** The node may have ended: what a failed or cancelled job leaves is worth having. */
  private UUID lockOwnJob(Caller caller, NodeId node) {
    return Names.id(node.getJobId())
        .flatMap(jobs::findLockedById)
        .filter(job -> caller.serves(job.team()) && ranOn(caller, job.state(), node))
        .map(JobEntity::id)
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

  private long roomFor(UUID job, ArtifactPart named) {
    if (!Artifacts.isValidPath(named.getPath())) {
      throw Status.INVALID_ARGUMENT.withDescription(Artifacts.PATH_RULE).asRuntimeException();
    }
    ArtifactStore.Usage used = store.usageBeside(job, named.getNode().getRank(), named.getPath());
    if (used.files() >= AgentProtocol.MAX_ARTIFACTS) {
      throw Status.OUT_OF_RANGE
          .withDescription("a node may leave " + AgentProtocol.MAX_ARTIFACTS + " files")
          .asRuntimeException();
    }
    return maxBytes - used.bytes();
  }

  private void requireRoom(long bytes, long room) {
    if (bytes > room) {
      throw Status.OUT_OF_RANGE
          .withDescription("a node may leave " + Quantities.formatBytes(maxBytes) + " in all")
          .asRuntimeException();
    }
  }
}
