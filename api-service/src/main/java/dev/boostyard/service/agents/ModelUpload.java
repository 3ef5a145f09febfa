package dev.boostyard.service.agents;

import dev.boostyard.blobs.Draft;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.protocol.v1.ModelPart;
import dev.boostyard.protocol.v1.ModelReceived;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.service.admission.Admission;
import dev.boostyard.service.jobs.checks.ModelLimit;
import dev.boostyard.service.jobs.reports.ModelFacts;
import dev.boostyard.service.jobs.reports.NodeReports;
import dev.boostyard.service.jobs.reports.RoomWaits;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.support.Turns;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;

/** Receives a node's model. Only a whole, readable one from a live attempt is kept. */
final class ModelUpload extends FileUpload<ModelPart, ModelReceived> {
  /** Reading one model may take over half of the heap. */
  private static final Turns READING = new Turns(1);

  /** In memory for each byte of a usual file, while it is read. */
  private static final int EXPANSION = 6;

  private final Admission admission;
  private final Blobs blobs;
  private final ModelLimit limit;
  private final NodeReports reports;
  private final Consumer<NodeId> requireOwn;
  private NodeId node = NodeId.getDefaultInstance();

  ModelUpload(
      Admission admission,
      Blobs blobs,
      RoomWaits waits,
      ModelLimit limit,
      NodeReports reports,
      Consumer<NodeId> requireOwn,
      StreamObserver<ModelReceived> answer) {
    super(blobs, waits, answer);
    this.admission = admission;
    this.limit = limit;
    this.requireOwn = requireOwn;
    this.blobs = blobs;
    this.reports = reports;
  }

  @Override
  NodeId begin(ModelPart part) {
    node = part.getNode();
    requireOwn.accept(node);
    return node;
  }

  @Override
  void append(ModelPart part, Draft draft) throws IOException {
    if (draft.size() + part.getData().size() > limit.bytes()) {
      throw Status.OUT_OF_RANGE.withDescription(limit.rule()).asRuntimeException();
    }
    draft.append(part.getData().newInput());
  }

  @Override
  ModelReceived keep(Draft draft) throws IOException {
    ModelFormat format = Models.formatOf(draft.file());
    ModelFacts model =
        READING.run(() -> admission.forAgent(EXPANSION * draft.size(), () -> read(draft, format)));
    blobs.commit(
        "models",
        List.of(draft),
        stored -> {
          if (!reports.keepModel(node, stored.getFirst(), model)) {
            throw AssignmentBook.attemptIsOver();
          }
          return stored;
        });
    return ModelReceived.getDefaultInstance();
  }

  private ModelFacts read(Draft draft, ModelFormat format) {
    try {
      return ModelFacts.of(node.getRank(), Model.read(draft.file()), format);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
