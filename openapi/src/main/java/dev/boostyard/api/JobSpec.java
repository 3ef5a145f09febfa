package dev.boostyard.api;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to train. Only the training data and a target are required.
 *
 * @param name unique among the team's jobs: up to 63 letters, digits, '.', '_' and '-'. Made up
 *     when absent.
 * @param runtime what the nodes run; hist by default
 * @param numNodes the size of the gang; 1 by default
 * @param resourcesPerNode what each node reserves
 * @param data the datasets, and the roles of their columns
 * @param params XGBoost parameters: strings, numbers, booleans or lists; null counts as not given
 * @param numBoostRound how many rounds to add; 100 by default
 * @param earlyStoppingRounds stop once the last metric on the last evaluation set has not improved
 *     for this many rounds
 * @param keepAllRounds keep the rounds after the best one when stopping early
 * @param continueFrom the id of a stored model to add rounds to
 * @param tags free text for your own use
 */
public record JobSpec(
    @Nullable String name,
    @Nullable String runtime,
    @Nullable Integer numNodes,
    @Nullable Resources resourcesPerNode,
    JobData data,
    @Nullable Map<String, @Nullable Object> params,
    @Nullable Integer numBoostRound,
    @Nullable Integer earlyStoppingRounds,
    @Nullable Boolean keepAllRounds,
    @Nullable String continueFrom,
    @Nullable Map<String, String> tags) {

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.name = name;
    builder.runtime = runtime;
    builder.numNodes = numNodes;
    builder.resourcesPerNode = resourcesPerNode;
    builder.data = data;
    builder.params = params;
    builder.numBoostRound = numBoostRound;
    builder.earlyStoppingRounds = earlyStoppingRounds;
    builder.keepAllRounds = keepAllRounds;
    builder.continueFrom = continueFrom;
    builder.tags = tags;
    return builder;
  }

  /** Builds a {@link JobSpec}; what is left unset takes its default. */
  public static final class Builder {
    private @Nullable String name;
    private @Nullable String runtime;
    private @Nullable Integer numNodes;
    private @Nullable Resources resourcesPerNode;
    private @Nullable JobData data;
    private @Nullable Map<String, @Nullable Object> params;
    private @Nullable Integer numBoostRound;
    private @Nullable Integer earlyStoppingRounds;
    private @Nullable Boolean keepAllRounds;
    private @Nullable String continueFrom;
    private @Nullable Map<String, String> tags;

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

    public Builder resourcesPerNode(@Nullable Resources resourcesPerNode) {
      this.resourcesPerNode = resourcesPerNode;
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
          resourcesPerNode,
          Objects.requireNonNull(data, "data is not set"),
          params,
          numBoostRound,
          earlyStoppingRounds,
          keepAllRounds,
          continueFrom,
          tags);
    }
  }
}
