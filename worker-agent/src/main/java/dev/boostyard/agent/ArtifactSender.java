package dev.boostyard.agent;

import dev.boostyard.agent.code.CodeRun;
import dev.boostyard.agent.code.WorkingFiles;
import dev.boostyard.protocol.v1.LogEntry.Level;
import dev.boostyard.protocol.v1.NodeId;
import io.grpc.Status;
import io.grpc.StatusException;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends what a node's code has left. After an interrupt it can go on where it was. */
final class ArtifactSender {
  private static final Set<Status.Code> ABOUT_THE_FILE =
      Set.of(Status.Code.INVALID_ARGUMENT, Status.Code.OUT_OF_RANGE);

  private final NodeId node;
  private final CodeRun run;
  private final ServiceFiles service;
  private final StepReporter reporter;
  private @Nullable WorkingFiles found;
  private int sent;

  ArtifactSender(NodeId node, CodeRun run, ServiceFiles service, StepReporter reporter) {
    this.node = node;
    this.run = run;
    this.service = service;
    this.reporter = reporter;
  }

  /** Offers models until the service takes one. */
  void sendModel() throws IOException, InterruptedException, StatusException {
    for (WorkingFiles.Entry model : files().likelyModels()) {
      try {
        service.uploadModel(node, model::open);
        return;
      } catch (StatusException e) {
        excuse(e, model.path() + " is not stored as a model");
      }
    }
  }

  void sendRest() throws IOException, InterruptedException, StatusException {
    for (; sent < files().files().size(); sent++) {
      WorkingFiles.Entry file = files().files().get(sent);
      try {
        service.uploadArtifact(node, file.path(), file::open);
      } catch (StatusException e) {
        excuse(e, file.path() + " is not kept");
      }
    }
  }

  private WorkingFiles files() throws IOException {
    if (found == null) {
      found = run.files();
      found.notes().forEach(note -> reporter.log(Level.WARNING, note));
    }
    return found;
  }

  private void excuse(StatusException refusal, String outcome) throws StatusException {
    if (!ABOUT_THE_FILE.contains(refusal.getStatus().getCode())) {
      throw refusal;
    }
    reporter.log(Level.WARNING, outcome + ": " + refusal.getStatus().getDescription());
  }
}
