package dev.boostyard.agent;

import static java.util.Objects.requireNonNull;

import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.agent.pipe.NodeMessage;
import dev.boostyard.agent.pipe.ResultRequest;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.blobs.ContentHash;
import dev.boostyard.blobs.SourceException;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.ScoringPlan;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.ScoredPart;
import io.grpc.Status;
import io.grpc.StatusException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Takes a node's result files to the service, or to their job's destination. */
final class ResultKeeper {
  private final NodeLaunch launch;
  private final Assignment assignment;
  private final ServiceFiles service;
  private final Path file;

  ResultKeeper(NodeLaunch launch, ServiceFiles service, Path file) {
    this.launch = launch;
    this.assignment = launch.assignment();
    this.service = service;
    this.file = file;
  }

  /** Does what the node asks, and returns the answer for it. */
  NodeMessage answer(ResultRequest request) throws InterruptedException {
    try {
      switch (request) {
        case ResultRequest.KeepOutOfFold _ -> upload(AgentProtocol.OUT_OF_FOLD);
        case ResultRequest.KeepPart(int number, long rows) -> keepPart(number, rows);
        case ResultRequest.Publish(long rows) ->
            launch.data().destinationOf(assignment).publish(planFor(rows).names());
      }
      return new NodeMessage.Kept();
    } catch (SourceException e) {
      ErrorCode code = e.isForbidden() ? ErrorCode.SOURCE_NOT_ALLOWED : ErrorCode.INVALID_SOURCE;
      return new NodeFailure(code, String.valueOf(e.getMessage()));
    } catch (StatusException e) {
      return e.getStatus().getCode() == Status.Code.OUT_OF_RANGE
          ? new NodeFailure(ErrorCode.TOO_LARGE, String.valueOf(e.getStatus().getDescription()))
          : NodeFailure.internal("the service did not take the result: " + e.getMessage());
    } catch (IOException e) {
      return NodeFailure.internal("the result could not be written: " + e);
    }
  }

  private void keepPart(int number, long totalRows)
      throws StatusException, IOException, InterruptedException {
    String name = planFor(totalRows).nameOf(number);
    if (assignment.hasDestination()) {
      launch.data().destinationOf(assignment).stage(name, file);
    } else {
      upload(name);
    }
    service.recordPart(
        ScoredPart.newBuilder()
            .setNode(assignment.getNode())
            .setNumber(number)
            .setTotalRows(totalRows)
            .setSizeBytes(Files.size(file))
            .setContentHash(ContentHash.of(file))
            .build());
  }

  private void upload(String path) throws StatusException, IOException, InterruptedException {
    service.uploadArtifact(assignment.getNode(), path, () -> Files.newInputStream(file));
  }

  private ScoringPlan planFor(long rows) {
    return ScoringPlan.of(requireNonNull(launch.work().spec().scoring()), rows);
  }
}
