package dev.boostyard.service.agents;

import dev.boostyard.blobs.Draft;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.service.errors.Failures;
import dev.boostyard.service.jobs.reports.RoomWaits;
import dev.boostyard.service.support.Blobs;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Receives a file in parts. However the call ends, its draft is gone. */
abstract class FileUpload<P, R> implements StreamObserver<P> {
  private static final Logger LOG = LoggerFactory.getLogger(FileUpload.class);

  private final Blobs blobs;
  private final RoomWaits waits;
  private final StreamObserver<R> answer;
  private @Nullable Draft draft;
  private NodeId node = NodeId.getDefaultInstance();
  private boolean ended;

  FileUpload(Blobs blobs, RoomWaits waits, StreamObserver<R> answer) {
    this.blobs = blobs;
    this.waits = waits;
    this.answer = answer;
  }

  /** Sees the first part, and refuses the file or says whose it is. */
  abstract NodeId begin(P part);

  abstract void append(P part, Draft draft) throws IOException;

  /** Stores the whole file, and makes the receipt. */
  abstract R keep(Draft draft) throws IOException;

  @Override
  public final void onNext(P part) {
    if (ended) {
      return;
    }
    try {
      if (draft == null) {
        node = begin(part);
        draft = blobs.newDraft();
      }
      append(part, draft);
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
  }

  @Override
  public final void onError(Throwable cause) {
    discardDraft();
  }

  @Override
  public final void onCompleted() {
    if (ended) {
      return;
    }
    try {
      if (draft == null) {
        throw Status.INVALID_ARGUMENT.withDescription("no part was sent").asRuntimeException();
      }
      R receipt = keep(draft);
      discardDraft();
      answer.onNext(receipt);
      answer.onCompleted();
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
  }

  private void fail(Exception cause) {
    discardDraft();
    try {
      if (Failures.isDiskFull(cause)) {
        waits.beginForFile(node);
      }
    } catch (RuntimeException e) {
      Failures.log(LOG, "A job's wait for room could not be noted", e);
    }
    answer.onError(GrpcErrors.of(cause));
  }

  private void discardDraft() {
    ended = true;
    try {
      if (draft != null) {
        draft.close();
      }
    } catch (IOException e) {
      LOG.warn("An upload's draft could not be deleted", e);
    }
  }
}
