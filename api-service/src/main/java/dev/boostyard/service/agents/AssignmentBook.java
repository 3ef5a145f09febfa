package dev.boostyard.service.agents;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.boostyard.api.ApiJson;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Assignments;
import dev.boostyard.protocol.v1.NodeId;
import dev.boostyard.protocol.v1.Reference;
import dev.boostyard.protocol.v1.TrackerAddress;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.datasets.AssignedInputs;
import dev.boostyard.service.jobs.reports.NodeReports;
import dev.boostyard.service.sites.Certificates;
import dev.boostyard.service.sources.AllowedSources;
import dev.boostyard.service.support.Names;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.agents.AgentOffer;
import dev.boostyard.store.agents.AgentRepository;
import dev.boostyard.store.jobs.CodeAuthor;
import dev.boostyard.store.jobs.GangSetup;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobRepository;
import dev.boostyard.store.jobs.NodeNeeds;
import dev.boostyard.store.journal.PartStore;
import dev.boostyard.store.queue.ClusterQueries;
import dev.boostyard.store.queue.ClusterQueries.LiveNode;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Reads from the database what agents should run, and what that lets them reach. */
@Service
@Transactional(readOnly = true)
public class AssignmentBook {
  /** An agent's assignments, and the rows that they were made from. */
  public record Sheet(Assignments assignments, Set<LiveNode> nodes) {}

  /** All that the common part of an assignment depends on. */
  private record Stage(UUID job, int attempt, boolean knowsTracker) {}

  /** The agents of a gang all ask at once, and each again whenever any of its nodes changes. */
  private final Cache<Stage, Assignment> commonParts =
      Caffeine.newBuilder()
          .expireAfterWrite(Duration.ofMinutes(10))
          .maximumWeight(32 << 20)
          .weigher((Stage _, Assignment common) -> common.getSerializedSize())
          .build();

  private final ClusterQueries cluster;
  private final JobRepository jobs;
  private final AgentRepository agents;
  private final AssignedInputs inputs;
  private final Certificates certificates;
  private final PartStore parts;
  private final AllowedSources sources;

  AssignmentBook(
      ClusterQueries cluster,
      JobRepository jobs,
      AgentRepository agents,
      AssignedInputs inputs,
      Certificates certificates,
      PartStore parts,
      AllowedSources sources) {
    this.parts = parts;
    this.sources = sources;
    this.certificates = certificates;
    this.cluster = cluster;
    this.jobs = jobs;
    this.agents = agents;
    this.inputs = inputs;
  }

  public Sheet of(AgentOffer agent) {
    List<LiveNode> nodes = cluster.nodesOn(agent.name());
    Assignments.Builder list = Assignments.newBuilder();
    for (LiveNode node : nodes) {
      NodeId id =
          NodeId.newBuilder()
              .setJobId(node.jobId().toString())
              .setAttempt(node.attempt())
              .setRank(node.nodeRank())
              .build();
      Assignment common =
          commonParts
              .asMap()
              .computeIfAbsent(
                  new Stage(node.jobId(), node.attempt(), node.knowsTracker()), this::commonPartAt);
      // The agent's name may have passed on just now.
      if (common != null && agent.teams().includesTeam(common.getTeam())) {
        long reserved = node.isRelay() ? NodeNeeds.RELAY.memoryBytes() : common.getReservedBytes();
        list.addNodes(common.toBuilder().setNode(id).setReservedBytes(reserved));
      }
    }
    return new Sheet(list.build(), Set.copyOf(nodes));
  }

  /** Null if the attempt has ended just now. */
  private @Nullable Assignment commonPartAt(Stage stage) {
    return jobs.findById(stage.job())
        .filter(
            job -> job.gang().secret() != null && job.state().attempt().number() == stage.attempt())
        .map(this::commonPart)
        .orElse(null);
  }

  /**
   * The job of a live node of the caller's own. Another's node gets the same refusal as one that
   * has ended, so that nothing is learnt of it.
   */
  public JobEntity liveJob(Caller caller, NodeId node) {
    return Names.id(node.getJobId())
        .flatMap(jobs::findById)
        .filter(job -> caller.serves(job.team()))
        .filter(job -> NodeReports.isLive(job.state(), node))
        .filter(
            job ->
                agents
                    .findById(job.state().steps().get(node.getRank()).agent())
                    .filter(agent -> agent.usesToken(caller.tokenId()))
                    .isPresent())
        .orElseThrow(AssignmentBook::attemptIsOver);
  }

  /** A blob of a live node's assignment. */
  public BlobRef blobFor(Caller caller, NodeId node, String key) {
    JobEntity job = liveJob(caller, node);
    var stage = new Stage(job.id(), node.getAttempt(), job.gang().tracker() != null);
    return AssignedInputs.blob(commonParts.get(stage, _ -> commonPart(job)), key)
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

  /** What is the same for all ranks. */
  private Assignment commonPart(JobEntity job) {
    int gangSize = job.state().steps().size();
    Assignment.Builder assignment =
        Assignment.newBuilder()
            .setJobName(job.name())
            .setTeam(job.team())
            .setGangSize(gangSize)
            .setSecret(requireNonNull(job.gang().secret()))
            .setSpecJson(ApiJson.mapper().writeValueAsString(job.spec()))
            .setCpu(job.needs().cpu())
            .setMemoryBytes(job.needs().memoryBytes())
            .setReservedBytes(job.needs().inGangOf(gangSize).memoryBytes())
            .setGpus(job.needs().gpu())
            .setRunsCode(job.runsCode())
            .setCodeByOperator(job.needs().codeAuthor() == CodeAuthor.OPERATOR)
            .setResumeRound(job.checkpoints().resumeRound());
    if (job.gang().tracker() instanceof GangSetup.Tracker(String host, Integer port)) {
      assignment.setTracker(TrackerAddress.newBuilder().setHost(host).setPort(port));
    }
    if (!job.sites().isEmpty()) {
      assignment.setFederation(certificates.federationOf(job));
    }
    inputs.addTo(assignment, job.inputs());
    if (job.scores()) {
      addScoring(assignment, job);
    }
    return assignment.build();
  }

  private void addScoring(Assignment.Builder assignment, JobEntity job) {
    assignment.addAllScoredParts(parts.finishedBefore(job.id(), job.state().attempt().number()));
    String destination = requireNonNull(job.spec().scoring()).destination();
    if (destination != null) {
      assignment.setDestination(
          Reference.newBuilder()
              .setLocation(destination)
              .addAllAllowedPrefixes(sources.writablePrefixesOf(job.team())));
    }
  }
}
