package dev.boostyard.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.JobError;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Progress;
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

/** A job. Whoever changes it, its steps, its journal or its checkpoints first locks its row. */
@Entity
@Table(name = "jobs")
@DynamicUpdate
public class JobEntity extends TeamEntity {
  private String name;
  private String specJson;
  private String paramsJson;
  private int priority;
  @Embedded private NodeNeeds needs;

  @Enumerated(EnumType.STRING)
  private AgentSource agentSource;

  private @Nullable String agentsTrouble;

  @Embedded
  @EmbeddedColumnNaming("idempotency_%s")
  private @Nullable Idempotency idempotency;

  @ElementCollection
  @CollectionTable(name = "job_inputs", joinColumns = @JoinColumn(name = "job_id"))
  @Column(name = "input_id")
  private Set<UUID> inputs;

  @Enumerated(EnumType.STRING)
  private JobStatus status = JobStatus.CREATED;

  @Embedded private JobState.Terms terms;
  @Embedded private JobState.Setbacks setbacks;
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

  private @Nullable String reason;

  @SuppressWarnings("unused") // Only queries read these three.
  private @Nullable Instant dueAt;

  @SuppressWarnings("unused")
  private boolean holdsRoom;

  @SuppressWarnings("unused")
  private long reservedBytes;

  private @Nullable String secret;

  @Embedded
  @EmbeddedColumnNaming("tracker_%s")
  private @Nullable Tracker tracker;

  private boolean preparing;
  private String sites;
  private Words joinedSites = Words.NONE;
  private int metricReports;
  private int resumeRound;
  private int checkpointRound;

  @Embedded
  @EmbeddedColumnNaming("checkpoint_%s")
  private CheckpointUsage checkpointUsage = CheckpointUsage.of(0);

  private int metricValues;
  private Words openLogs = Words.NONE;
  private @Nullable Instant logsCloseAt;
  private @Nullable UUID submittedBy;

  private int roundsFinished;
  private int roundsPlanned;
  private @Nullable Integer bestIteration;
  private long logLines;
  private long[] logBytes = {};

  @Embedded
  @EmbeddedColumnNaming("upload_%s")
  private @Nullable BlobRef upload;

  private @Nullable Integer uploadRounds;

  @Embedded
  @EmbeddedColumnNaming("found_%s")
  private @Nullable FoundModel found;

  private @Nullable UUID modelId;

  /** What is known of an upload that code has left. */
  @Embeddable
  public record FoundModel(
      Integer rank, String format, String objective, @Nullable Integer bestIteration) {}

  /** Where rank 0 waits for its peers. */
  @Embeddable
  public record Tracker(String host, Integer port) {}

  /** The client's key for a submission, and the hash of what it submitted. */
  @Embeddable
  public record Idempotency(String key, String hash) {}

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
      String team,
      JobSpec spec,
      Map<String, ?> params,
      NodeNeeds needs,
      Set<UUID> inputs,
      Instant now) {
    super(UUID.randomUUID(), team, now);
    this.name = requireNonNull(spec.name());
    this.specJson = ApiJson.mapper().writeValueAsString(spec);
    this.paramsJson = ApiJson.mapper().writeValueAsString(params);
    this.priority = requireNonNull(spec.priority());
    this.needs = needs;
    this.sites = String.join(",", requireNonNullElse(spec.sites(), List.of()));
    this.agentSource = AgentSource.of(spec);
    this.inputs = new HashSet<>(inputs);
    this.roundsPlanned = requireNonNullElse(spec.numBoostRound(), 0);
    this.reason = "waiting to be placed";
    setState(
        JobState.queued(
            new JobState.Terms(
                requireNonNull(spec.numNodes()),
                requireNonNull(spec.minNodes()),
                requireNonNull(spec.maxAttempts()),
                spec.deadlineSeconds() == null ? null : now.plusSeconds(spec.deadlineSeconds()),
                spec.code() != null,
                relayRankOf(spec))));
  }

  /** Sites that run their own XGBoost have no nodes here, and such a job has no data. */
  private static @Nullable Integer relayRankOf(JobSpec spec) {
    if (spec.sites() == null) {
      return null;
    }
    return spec.data() == null ? 0 : spec.sites().size();
  }

  static List<String> parseSites(String column) {
    return column.isEmpty() ? List.of() : List.of(column.split(",", -1));
  }

  /** By rank; none unless the job is federated. */
  public List<String> sites() {
    return parseSites(sites);
  }

  /** Those that have called the relay of the current attempt, or of the last. */
  public Set<String> joinedSites() {
    return joinedSites.all();
  }

  public void setJoinedSites(Set<String> joined) {
    joinedSites = new Words(joined);
  }

  public String name() {
    return name;
  }

  public int priority() {
    return priority;
  }

  public NodeNeeds needs() {
    return needs;
  }

  public AgentSource agentSource() {
    return agentSource;
  }

  public boolean runsCode() {
    return needs.codeAuthor() != CodeAuthor.NOBODY;
  }

  public Set<UUID> inputs() {
    return Set.copyOf(inputs);
  }

  /** With the size at which the job was last resumed. */
  public JobSpec spec() {
    return ApiJson.mapper().readValue(specJson, JobSpec.class).toBuilder()
        .numNodes(terms.numNodes())
        .minNodes(terms.minNodes())
        .agents(agentSource.word())
        .build();
  }

  public Map<String, Object> params() {
    return ApiJson.mapper().readValue(paramsJson, new TypeReference<>() {});
  }

  public @Nullable Idempotency idempotency() {
    return idempotency;
  }

  public void setIdempotency(@Nullable Idempotency idempotency) {
    this.idempotency = idempotency;
  }

  public JobState state() {
    return new JobState(
        status,
        terms,
        new JobState.Attempt(attempt, startedAt == null ? List.of() : steps, startedAt, settleBy),
        setbacks,
        errorJson == null ? null : ApiJson.mapper().readValue(errorJson, JobError.class),
        finishedAt);
  }

  public final void setState(JobState state) {
    status = state.status();
    terms = state.terms();
    setbacks = state.setbacks();
    attempt = state.attempt().number();
    errorJson = state.error() == null ? null : ApiJson.mapper().writeValueAsString(state.error());
    startedAt = state.attempt().startedAt();
    settleBy = state.attempt().settleBy();
    finishedAt = state.finishedAt();
    dueAt = state.dueAt();
    steps.clear();
    steps.addAll(state.steps());
  }

  /** What the job waits for, while it is queued. */
  public @Nullable String reason() {
    return reason == null || agentsTrouble == null ? reason : reason + "; " + agentsTrouble;
  }

  public void setAgentsTrouble(@Nullable String trouble) {
    agentsTrouble = trouble;
  }

  public void setReason(@Nullable String reason) {
    this.reason = reason;
  }

  /** Fixes what the nodes of a gang that has just been placed are told. */
  public void startAttempt(String secret) {
    this.secret = secret;
    resumeRound = checkpointRound;
    checkpointUsage = CheckpointUsage.of(checkpointUsage.keptBytes());
    reservedBytes = needs.inGangOf(steps.size()).memoryBytes();
    holdsRoom = false;
    preparing = runsCode();
    metricReports = 0;
  }

  public void endAttempt() {
    secret = null;
    tracker = null;
    if (!status.isFinal()) {
      joinedSites = Words.NONE;
    }
  }

  public @Nullable String secret() {
    return secret;
  }

  /** Code starts when it is told the tracker, so that is withheld until every node is prepared. */
  public @Nullable Tracker tracker() {
    return preparing ? null : tracker;
  }

  public boolean isPreparing() {
    return preparing;
  }

  public void endPreparing() {
    preparing = false;
  }

  /** How many times the attempt's code has reported metrics. */
  public int metricReports() {
    return metricReports;
  }

  public int nextMetricReport() {
    return ++metricReports;
  }

  public void setTracker(Tracker tracker) {
    this.tracker = tracker;
  }

  /** The last round that the current attempt did not have to train. */
  public int resumeRound() {
    return resumeRound;
  }

  /** The last round of the last whole checkpoint. */
  public int checkpointRound() {
    return checkpointRound;
  }

  public void setCheckpointRound(int round) {
    checkpointRound = round;
  }

  public CheckpointUsage checkpointUsage() {
    return checkpointUsage;
  }

  public void setCheckpointUsage(CheckpointUsage usage) {
    checkpointUsage = usage;
  }

  /** How many values of metrics have been reported, until they passed their limit. */
  public int metricValues() {
    return metricValues;
  }

  public void setMetricValues(int count) {
    metricValues = count;
  }

  /** The steps of an ended job whose last lines may still come. */
  public Set<String> openLogs(Instant now) {
    return logsCloseAt != null && now.isBefore(logsCloseAt) ? openLogs.all() : Set.of();
  }

  public void setOpenLogs(Set<String> steps, Instant closeAt) {
    openLogs = new Words(steps);
    logsCloseAt = steps.isEmpty() ? null : closeAt;
  }

  /** The id of the token that submitted the code, if that is known. */
  public @Nullable UUID submittedBy() {
    return submittedBy;
  }

  public void setSubmittedBy(UUID token) {
    submittedBy = token;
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

  /**
   * How many bytes each rank has logged, over all attempts. Ranks that are silent may be left off.
   */
  public long[] logBytes() {
    return logBytes.clone();
  }

  public void setLogBytes(long[] byRank) {
    logBytes = byRank.clone();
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

  public @Nullable FoundModel found() {
    return found;
  }

  public void setFound(FoundModel found) {
    this.found = found;
  }

  /** Gives up the upload, which has become the given model or is of no more use. */
  public void releaseUpload(@Nullable UUID modelId) {
    this.upload = null;
    this.uploadRounds = null;
    this.found = null;
    this.modelId = modelId;
  }

  public @Nullable UUID modelId() {
    return modelId;
  }
}
