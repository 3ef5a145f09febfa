package dev.boostyard.service.agents;

import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Assignments;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.TrackerAddress;
import dev.boostyard.service.datasets.AssignedInputs;
import dev.boostyard.service.jobs.NodeReports;
import dev.boostyard.service.support.Names;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.ClusterQueries;
import dev.boostyard.store.ClusterQueries.LiveNode;
import dev.boostyard.store.JobEntity;
import dev.boostyard.store.JobRepository;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Reads from the database what agents should run, and which files that lets them read. */
@Service
@Transactional(readOnly = true)
public class AssignmentBook {
  private final ClusterQueries cluster;
  private final JobRepository jobs;
  private final AssignedInputs inputs;

  AssignmentBook(ClusterQueries cluster, JobRepository jobs, AssignedInputs inputs) {
    this.cluster = cluster;
    this.jobs = jobs;
    this.inputs = inputs;
  }

  public Assignments of(String agent) {
    Assignments.Builder list = Assignments.newBuilder();
    Map<UUID, Optional<Assignment>> byJob = new HashMap<>();
    for (LiveNode node : cluster.nodesOn(agent)) {
      byJob
          .computeIfAbsent(node.jobId(), id -> jobs.findById(id).flatMap(this::commonPart))
          .ifPresent(
              common ->
                  list.addNodes(
                      common.toBuilder()
                          .setNode(
                              NodeId.newBuilder()
                                  .setJobId(node.jobId().toString())
                                  .setAttempt(node.attempt())
                                  .setRank(node.nodeRank()))));
    }
    return list.build();
  }

  /** A blob of a live node's assignment. */
  public BlobRef blobFor(NodeId node, String key) {
    Assignment assignment =
        Names.id(node.getJobId())
            .flatMap(jobs::findById)
            .filter(job -> NodeReports.isLive(job, node))
            .flatMap(this::commonPart)
            .orElseThrow(AssignmentBook::attemptIsOver);
    return AssignedInputs.blob(assignment, key)
        .orElseThrow(
            () ->
                Status.PERMISSION_DENIED
                    .withDescription("the node's assignment has no such blob")
                    .asRuntimeException());
  }

  static StatusRuntimeException attemptIsOver() {
    return Status.FAILED_PRECONDITION
        .withDescription("the node's attempt is over")
        .asRuntimeException();
  }

  /** What is the same for all ranks. Empty if the job has just ended. */
  private Optional<Assignment> commonPart(JobEntity job) {
    String secret = job.secret();
    if (secret == null) {
      return Optional.empty();
    }
    Assignment.Builder assignment =
        Assignment.newBuilder()
            .setJobName(job.name())
            .setTeam(job.team())
            .setGangSize(job.numNodes())
            .setSecret(secret)
            .setSpecJson(job.specJson())
            .setCpu(job.cpu())
            .setMemoryBytes(job.memoryBytes());
    if (job.tracker() instanceof JobEntity.Tracker(String host, Integer port)) {
      assignment.setTracker(TrackerAddress.newBuilder().setHost(host).setPort(port));
    }
    inputs.addTo(assignment, job.inputs());
    return Optional.of(assignment.build());
  }
}
