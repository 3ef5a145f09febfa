package dev.boostyard.api;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to train. Only the training data and a target are required, or else code.
 *
 * @param name unique among the team's jobs: up to 63 letters, digits, '.', '_' and '-'. Made up
 *     when absent.
 * @param runtime what the nodes run; hist by default, xgboost-distributed for code, or
 *     xgboost-federated for sites that run their own XGBoost
 * @param numNodes the size of the gang; 1 by default
 * @param minNodes the smallest gang that will do while there is no room for a full one; num_nodes
 *     by default
 * @param resourcesPerNode what each node reserves
 * @param agentLabels labels that the agents of its nodes must have
 * @param priority from -100 to the token's max_priority; 0 by default. A job may pre-empt those of
 *     a lower one.
 * @param maxAttempts how many attempts may fail before the job does; 5 by default. Those that are
 *     suspended, pre-empted or evicted do not count.
 * @param deadlineSeconds the job fails if it has not ended this long after its submission
 * @param data for the runtime hist: the datasets, and the roles of their columns
 * @param params XGBoost parameters: strings, numbers, booleans or lists; null counts as not given
 * @param numBoostRound how many rounds to add; 100 by default
 * @param earlyStoppingRounds stop once the last metric on the last evaluation set has not improved
 *     for this many rounds
 * @param keepAllRounds keep the rounds after the best one when stopping early
 * @param continueFrom the id of a stored model to add rounds to
 * @param tags free text for your own use
 * @param code for the runtime xgboost-distributed: your own function or command
 * @param agents where its agents come from: shared (those that serve the team), kubernetes (pods
 *     that the service starts for it) or own (you start them, with a token for this job). By
 *     default, shared unless the service is set up for Kubernetes.
 * @param sites makes the job federated: the sites by rank, which is the order of their rows. The
 *     datasets are then names that the sites list, and agent_labels choose the relay's agent.
 * @param siteTimeoutSeconds how long a site may be silent once all have joined; 600 by default
 */
public record JobSpec(
    @Nullable String name,
    @Nullable String runtime,
    @Nullable Integer numNodes,
    @Nullable Integer minNodes,
    @Nullable Resources resourcesPerNode,
    @Nullable Map<String, String> agentLabels,
    @Nullable Integer priority,
    @Nullable Integer maxAttempts,
    @Nullable Integer deadlineSeconds,
    @Nullable JobData data,
    @Nullable Map<String, @Nullable Object> params,
    @Nullable Integer numBoostRound,
    @Nullable Integer earlyStoppingRounds,
    @Nullable Boolean keepAllRounds,
    @Nullable String continueFrom,
    @Nullable Map<String, String> tags,
    @Nullable JobCode code,
    @Nullable String agents,
    @Nullable List<String> sites,
    @Nullable Integer siteTimeoutSeconds) {
  /** A job without code. */
  public JobSpec(
      @Nullable String name,
      @Nullable String runtime,
      @Nullable Integer numNodes,
      @Nullable Integer minNodes,
      @Nullable Resources resourcesPerNode,
      @Nullable Map<String, String> agentLabels,
      @Nullable Integer priority,
      @Nullable Integer maxAttempts,
      @Nullable Integer deadlineSeconds,
      JobData data,
      @Nullable Map<String, @Nullable Object> params,
      @Nullable Integer numBoostRound,
      @Nullable Integer earlyStoppingRounds,
      @Nullable Boolean keepAllRounds,
      @Nullable String continueFrom,
      @Nullable Map<String, String> tags) {
    this(
        name,
        runtime,
        numNodes,
        minNodes,
        resourcesPerNode,
        agentLabels,
        priority,
        maxAttempts,
        deadlineSeconds,
        data,
        params,
        numBoostRound,
        earlyStoppingRounds,
        keepAllRounds,
        continueFrom,
        tags,
        null,
        null,
        null,
        null);
  }

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.name = name;
    builder.runtime = runtime;
    builder.numNodes = numNodes;
    builder.minNodes = minNodes;
    builder.resourcesPerNode = resourcesPerNode;
    builder.agentLabels = agentLabels;
    builder.priority = priority;
    builder.maxAttempts = maxAttempts;
    builder.deadlineSeconds = deadlineSeconds;
    builder.data = data;
    builder.params = params;
    builder.numBoostRound = numBoostRound;
    builder.earlyStoppingRounds = earlyStoppingRounds;
    builder.keepAllRounds = keepAllRounds;
    builder.continueFrom = continueFrom;
    builder.tags = tags;
    builder.code = code;
    builder.agents = agents;
    builder.sites = sites;
    builder.siteTimeoutSeconds = siteTimeoutSeconds;
    return builder;
  }

  /** Builds a {@link JobSpec}; what is left unset takes its default. */
  public static final class Builder {
    private @Nullable String name;
    private @Nullable String runtime;
    private @Nullable Integer numNodes;
    private @Nullable Integer minNodes;
    private @Nullable Resources resourcesPerNode;
    private @Nullable Map<String, String> agentLabels;
    private @Nullable Integer priority;
    private @Nullable Integer maxAttempts;
    private @Nullable Integer deadlineSeconds;
    private @Nullable JobData data;
    private @Nullable Map<String, @Nullable Object> params;
    private @Nullable Integer numBoostRound;
    private @Nullable Integer earlyStoppingRounds;
    private @Nullable Boolean keepAllRounds;
    private @Nullable String continueFrom;
    private @Nullable Map<String, String> tags;
    private @Nullable JobCode code;
    private @Nullable String agents;
    private @Nullable List<String> sites;
    private @Nullable Integer siteTimeoutSeconds;

    private Builder() {}

    public Builder name(@Nullable String name) {
      this.name = name;
      return this;
    }

    public Builder runtime(@Nullable String runtime) {
      this.runtime = runtime;
      return this;
    }

    public Builder numNodes(@Nullable Integer numNodes) {
      this.numNodes = numNodes;
      return this;
    }

    public Builder minNodes(@Nullable Integer minNodes) {
      this.minNodes = minNodes;
      return this;
    }

    public Builder resourcesPerNode(@Nullable Resources resourcesPerNode) {
      this.resourcesPerNode = resourcesPerNode;
      return this;
    }

    public Builder agentLabels(@Nullable Map<String, String> agentLabels) {
      this.agentLabels = agentLabels;
      return this;
    }

    public Builder priority(@Nullable Integer priority) {
      this.priority = priority;
      return this;
    }

    public Builder maxAttempts(@Nullable Integer maxAttempts) {
      this.maxAttempts = maxAttempts;
      return this;
    }

    public Builder deadlineSeconds(@Nullable Integer deadlineSeconds) {
      this.deadlineSeconds = deadlineSeconds;
      return this;
    }

    public Builder data(JobData data) {
      this.data = data;
      return this;
    }

    public Builder params(@Nullable Map<String, @Nullable Object> params) {
      this.params = params;
      return this;
    }

    public Builder numBoostRound(@Nullable Integer numBoostRound) {
      this.numBoostRound = numBoostRound;
      return this;
    }

    public Builder earlyStoppingRounds(@Nullable Integer earlyStoppingRounds) {
      this.earlyStoppingRounds = earlyStoppingRounds;
      return this;
    }

    public Builder keepAllRounds(@Nullable Boolean keepAllRounds) {
      this.keepAllRounds = keepAllRounds;
      return this;
    }

    public Builder continueFrom(@Nullable String continueFrom) {
      this.continueFrom = continueFrom;
      return this;
    }

    public Builder tags(@Nullable Map<String, String> tags) {
      this.tags = tags;
      return this;
    }

    public Builder code(@Nullable JobCode code) {
      this.code = code;
      return this;
    }

    public Builder agents(@Nullable String agents) {
      this.agents = agents;
      return this;
    }

    public Builder sites(@Nullable List<String> sites) {
      this.sites = sites;
      return this;
    }

    public Builder siteTimeoutSeconds(@Nullable Integer siteTimeoutSeconds) {
      this.siteTimeoutSeconds = siteTimeoutSeconds;
      return this;
    }

    /** Adds one parameter. */
    public Builder param(String name, Object value) {
      params = params == null ? new LinkedHashMap<>() : new LinkedHashMap<>(params);
      params.put(name, value);
      return this;
    }

    public JobSpec build() {
      return new JobSpec(
          name,
          runtime,
          numNodes,
          minNodes,
          resourcesPerNode,
          agentLabels,
          priority,
          maxAttempts,
          deadlineSeconds,
          data,
          params,
          numBoostRound,
          earlyStoppingRounds,
          keepAllRounds,
          continueFrom,
          tags,
          code,
          agents,
          sites,
          siteTimeoutSeconds);
    }
  }
}
