package dev.boostyard.service.agents;

import com.google.protobuf.UnsafeByteOperations;
import dev.boostyard.protocol.v1.CheckpointPart;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.journal.Checkpoints;
import io.grpc.stub.ServerCallStreamObserver;
import java.util.List;
import java.util.UUID;

/**
 * Sends a job's checkpoints no faster than the agent takes them, so that few are held in memory.
 */
final class CheckpointDownload {
  private final Checkpoints checkpoints;
  private final UUID job;
  private final int upToRound;
  private final ServerCallStreamObserver<CheckpointPart> parts;
  private long lastSent;
  private boolean whole;
  private boolean closed;

  CheckpointDownload(
      Checkpoints checkpoints, JobEntity job, ServerCallStreamObserver<CheckpointPart> parts) {
    this.checkpoints = checkpoints;
    this.job = job.id();
    this.upToRound = job.checkpoints().resumeRound();
    this.parts = parts;
    this.whole = upToRound == 0;
  }

  /** gRPC runs a call's handlers one at a time. */
  void start() {
    parts.setOnCancelHandler(() -> closed = true);
    parts.setOnReadyHandler(this::send);
  }

  private void send() {
    try {
      while (!closed && !whole && parts.isReady()) {
        sendSome();
      }
      if (!closed && whole) {
        closed = true;
        parts.onCompleted();
      }
    } catch (RuntimeException e) {
      closed = true;
      parts.onError(GrpcErrors.of(e));
    }
  }

  private void sendSome() {
    List<Checkpoints.NumberedPart> next = checkpoints.read(job, upToRound, lastSent);
    if (next.isEmpty()) {
      throw AssignmentBook.attemptIsOver();
    }
    for (Checkpoints.NumberedPart numbered : next) {
      Checkpoints.Part part = numbered.part();
      parts.onNext(
          CheckpointPart.newBuilder()
              .setFirstRound(part.firstRound())
              .setLastRound(part.lastRound())
              .setData(UnsafeByteOperations.unsafeWrap(part.data()))
              .setLast(part.last())
              .build());
      lastSent = numbered.ordinal();
      whole = part.last() && part.lastRound() == upToRound;
    }
  }
}
