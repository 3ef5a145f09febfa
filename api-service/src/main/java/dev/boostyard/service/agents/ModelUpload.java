package dev.boostyard.service.agents;

import dev.boostyard.blobs.Draft;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.protocol.v1.ModelPart;
import dev.boostyard.protocol.v1.ModelReceived;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.service.jobs.NodeReports;
import dev.boostyard.service.support.Blobs;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Receives rank 0's model. Only a whole, readable one from a live attempt is kept. */
final class ModelUpload implements StreamObserver<ModelPart> {
  private static final Logger LOG = LoggerFactory.getLogger(ModelUpload.class);

  private final Blobs blobs;
  private final NodeReports reports;
  private final Consumer<NodeId> requireOwn;
  private final StreamObserver<ModelReceived> answer;
  private NodeId node = NodeId.getDefaultInstance();
  private @Nullable Draft draft;
  private boolean ended;

  ModelUpload(
      Blobs blobs,
      NodeReports reports,
      Consumer<NodeId> requireOwn,
      StreamObserver<ModelReceived> answer) {
    this.requireOwn = requireOwn;
    this.blobs = blobs;
    this.reports = reports;
    this.answer = answer;
  }

  @Override
  public void onNext(ModelPart part) {
    if (ended) {
      return;
    }
    try {
      if (draft == null) {
        node = part.getNode();
        requireOwn.accept(node);
        draft = blobs.newDraft();
      }
      draft.append(part.getData().newInput());
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
  }

  @Override
  public void onError(Throwable cause) {
    discardDraft();
  }

  @Override
  public void onCompleted() {
    if (ended) {
      return;
    }
    try {
      if (draft == null) {
        throw InvalidInputException.Kind.MODEL.error("the model is empty");
      }
      int rounds = Model.read(draft.file()).rounds();
      blobs.commit(
          "models",
          List.of(draft),
          stored -> {
            if (!reports.keepModel(node, stored.getFirst(), rounds)) {
              throw AssignmentBook.attemptIsOver();
            }
            return stored;
          });
      discardDraft();
      answer.onNext(ModelReceived.getDefaultInstance());
      answer.onCompleted();
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
  }

  private void fail(Exception cause) {
    discardDraft();
    answer.onError(GrpcErrors.of(cause));
  }

  private void discardDraft() {
    ended = true;
    try {
      if (draft != null) {
        draft.close();
      }
    } catch (IOException e) {
      LOG.warn("A model's draft could not be deleted", e);
    }
  }
}
