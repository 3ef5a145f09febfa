package dev.boostyard.store;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.JobError;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Progress;
import dev.boostyard.api.Quantities;
import dev.boostyard.api.Resources;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.hibernate.annotations.BatchSize;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.EmbeddedColumnNaming;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;

/** A job. Whoever changes it, its steps or its journal first locks its row. */
@Entity
@Table(name = "jobs")
@DynamicUpdate
public class JobEntity extends TeamEntity {
  private String name;
  private String specJson;
  private String paramsJson;
  private int numNodes;
  private int cpu;
  private long memoryBytes;

  @ElementCollection
  @CollectionTable(name = "job_inputs", joinColumns = @JoinColumn(name = "job_id"))
  @Column(name = "input_id")
  private Set<UUID> inputs;

  @Enumerated(EnumType.STRING)
  private JobStatus status = JobStatus.CREATED;

  private @Nullable String reason;
  private int attempt;
  private @Nullable String errorJson;
  private @Nullable Instant startedAt;
  private @Nullable Instant settleBy;
  private @Nullable Instant finishedAt;

  @SuppressWarnings("FieldCanBeFinal") // JPA replaces the list.
  @ElementCollection
  @CollectionTable(name = "steps", joinColumns = @JoinColumn(name = "job_id"))
  @OrderColumn(name = "node_rank")
  @BatchSize(size = 100)
  private List<StepState> steps = new ArrayList<>();

  private @Nullable String secret;

  @Embedded
  @EmbeddedColumnNaming("tracker_%s")
  private @Nullable Tracker tracker;

  private int roundsFinished;
  private int roundsPlanned;
  private @Nullable Integer bestIteration;
  private long logLines;

  @Embedded
  @EmbeddedColumnNaming("upload_%s")
  private @Nullable BlobRef upload;

  private @Nullable Integer uploadRounds;
  private @Nullable UUID modelId;

  /** Where rank 0 waits for its peers. */
  @Embeddable
  public record Tracker(String host, Integer port) {}

  @SuppressWarnings("NullAway.Init") // JPA sets the fields.
  protected JobEntity() {}

  /**
   * A queued job.
   *
   * @param spec complete, but for its parameters, which are as submitted
   * @param params the parameters with their defaults
   * @param inputs the datasets and the model that it reads
   */
  public JobEntity(
      String team, JobSpec spec, Map<String, ?> params, Set<UUID> inputs, Instant now) {
    super(UUID.randomUUID(), team, now);
    Resources resources = requireNonNull(spec.resourcesPerNode());
    this.name = requireNonNull(spec.name());
    this.specJson = ApiJson.mapper().writeValueAsString(spec);
    this.paramsJson = ApiJson.mapper().writeValueAsString(params);
    this.numNodes = requireNonNull(spec.numNodes());
    this.cpu = requireNonNull(resources.cpu());
    this.memoryBytes = resources.memory() == null ? 0 : Quantities.parseBytes(resources.memory());
    this.inputs = new HashSet<>(inputs);
    this.roundsPlanned = requireNonNull(spec.numBoostRound());
    setState(JobState.queued(numNodes));
  }

  public String name() {
    return name;
  }

  public String specJson() {
    return specJson;
  }

  public int numNodes() {
    return numNodes;
  }

  public int cpu() {
    return cpu;
  }

  public long memoryBytes() {
    return memoryBytes;
  }

  public Set<UUID> inputs() {
    return Set.copyOf(inputs);
  }

  public JobSpec spec() {
    return ApiJson.mapper().readValue(specJson, JobSpec.class);
  }

  public Map<String, Object> params() {
    return ApiJson.mapper().readValue(paramsJson, new TypeReference<>() {});
  }

  public JobState state() {
    JobError error =
        errorJson == null ? null : ApiJson.mapper().readValue(errorJson, JobError.class);
    return new JobState(status, attempt, reason, error, steps, startedAt, settleBy, finishedAt);
  }

  public final void setState(JobState state) {
    status = state.status();
    attempt = state.attempt();
    reason = state.reason();
    errorJson = state.error() == null ? null : ApiJson.mapper().writeValueAsString(state.error());
    startedAt = state.startedAt();
    settleBy = state.settleBy();
    finishedAt = state.finishedAt();
    steps.clear();
    steps.addAll(state.steps());
  }

  public @Nullable String secret() {
    return secret;
  }

  public void setSecret(@Nullable String secret) {
    this.secret = secret;
  }

  public @Nullable Tracker tracker() {
    return tracker;
  }

  public void setTracker(Tracker tracker) {
    this.tracker = tracker;
  }

  public Progress progress() {
    return new Progress(roundsFinished, roundsPlanned);
  }

  public void setProgress(Progress progress) {
    roundsFinished = progress.round();
    roundsPlanned = progress.total();
  }

  /** Takes the number of the next log line. The row's lock makes lines commit in this order. */
  public long nextLogLine() {
    return ++logLines;
  }

  public @Nullable Integer bestIteration() {
    return bestIteration;
  }

  public void setResult(@Nullable Integer bestIteration, Map<String, ?> params) {
    this.bestIteration = bestIteration;
    this.paramsJson = ApiJson.mapper().writeValueAsString(params);
  }

  public @Nullable BlobRef upload() {
    return upload;
  }

  public int uploadRounds() {
    return requireNonNull(uploadRounds);
  }

  public void setUpload(BlobRef upload, int rounds) {
    this.upload = upload;
    this.uploadRounds = rounds;
  }

  /** Gives up the upload, which has become the given model or is of no more use. */
  public void releaseUpload(@Nullable UUID modelId) {
    this.upload = null;
    this.uploadRounds = null;
    this.modelId = modelId;
  }

  public @Nullable UUID modelId() {
    return modelId;
  }
}
