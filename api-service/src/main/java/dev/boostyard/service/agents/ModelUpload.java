package dev.boostyard.service.agents;

import dev.boostyard.blobs.Draft;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.protocol.v1.ModelPart;
import dev.boostyard.protocol.v1.ModelReceived;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.service.jobs.NodeReports;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.support.Blobs;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Receives a node's model. Only a whole, readable one from a live attempt is kept. */
final class ModelUpload extends FileUpload<ModelPart, ModelReceived> {
  private final Blobs blobs;
  private final NodeReports reports;
  private final Consumer<NodeId> requireOwn;
  private NodeId node = NodeId.getDefaultInstance();

  ModelUpload(
      Blobs blobs,
      NodeReports reports,
      Consumer<NodeId> requireOwn,
      StreamObserver<ModelReceived> answer) {
    super(blobs, answer);
    this.requireOwn = requireOwn;
    this.blobs = blobs;
    this.reports = reports;
  }

  @Override
  void begin(ModelPart part) {
    node = part.getNode();
    requireOwn.accept(node);
  }

  @Override
  void append(ModelPart part, Draft draft) throws IOException {
    draft.append(part.getData().newInput());
  }

  @Override
  ModelReceived keep(Draft draft) throws IOException {
    Model model = Model.read(draft.file());
    ModelFormat format = Models.formatOf(draft.file());
    blobs.commit(
        "models",
        List.of(draft),
        stored -> {
          if (!reports.keepModel(node, stored.getFirst(), model, format)) {
            throw AssignmentBook.attemptIsOver();
          }
          return stored;
        });
    return ModelReceived.getDefaultInstance();
  }
}
