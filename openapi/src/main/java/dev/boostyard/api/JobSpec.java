package dev.boostyard.api;

import com.google.auto.value.AutoBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What to run. Only the training data and a target are required, or else code or scoring.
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
 * @param numBoostRound how many rounds to add; 100 by default. In a search, the most rounds of a
 *     trial; 5000 by default.
 * @param earlyStoppingRounds stop once the last metric on the last evaluation set has not improved
 *     for this many rounds
 * @param keepAllRounds keep the rounds after the best one when stopping early
 * @param continueFrom a stored model to add rounds to: its id, or such as churn@3 or
 *     churn@champion. The job keeps the id that it meant on submission.
 * @param tags free text for your own use
 * @param code for the runtime xgboost-distributed: your own function or command
 * @param agents where its agents come from: shared (those that serve the team), kubernetes (pods
 *     that the service starts for it) or own (you start them, with a token for this job). By
 *     default, shared unless the service is set up for Kubernetes.
 * @param sites makes the job federated: the sites by rank, which is the order of their rows. The
 *     datasets are then names that the sites list, and agent_labels choose the relay's agent.
 * @param siteTimeoutSeconds how long a site may be silent once all have joined; 600 by default
 * @param search tries many parameters, and trains the best on all rows
 * @param register a name in the registry, of which the model becomes the next version
 * @param scoring in place of data: scores a dataset with a stored model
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
    @Nullable Integer siteTimeoutSeconds,
    @Nullable JobSearch search,
    @Nullable String register,
    @Nullable JobScoring scoring) {

  public static Builder builder() {
    return new AutoBuilder_JobSpec_Builder();
  }

  public Builder toBuilder() {
    return new AutoBuilder_JobSpec_Builder(this);
  }

  /** Builds a {@link JobSpec}; what is left unset takes its default. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder name(@Nullable String name);

    public abstract Builder runtime(@Nullable String runtime);

    public abstract Builder numNodes(@Nullable Integer numNodes);

    public abstract Builder minNodes(@Nullable Integer minNodes);

    public abstract Builder resourcesPerNode(@Nullable Resources resourcesPerNode);

    public abstract Builder agentLabels(@Nullable Map<String, String> agentLabels);

    public abstract Builder priority(@Nullable Integer priority);

    public abstract Builder maxAttempts(@Nullable Integer maxAttempts);

    public abstract Builder deadlineSeconds(@Nullable Integer deadlineSeconds);

    public abstract Builder data(JobData data);

    public abstract Builder params(@Nullable Map<String, @Nullable Object> params);

    public abstract Builder numBoostRound(@Nullable Integer numBoostRound);

    public abstract Builder earlyStoppingRounds(@Nullable Integer earlyStoppingRounds);

    public abstract Builder keepAllRounds(@Nullable Boolean keepAllRounds);

    public abstract Builder continueFrom(@Nullable String continueFrom);

    public abstract Builder tags(@Nullable Map<String, String> tags);

    public abstract Builder code(@Nullable JobCode code);

    public abstract Builder agents(@Nullable String agents);

    public abstract Builder sites(@Nullable List<String> sites);

    public abstract Builder siteTimeoutSeconds(@Nullable Integer siteTimeoutSeconds);

    public abstract Builder search(@Nullable JobSearch search);

    public abstract Builder register(@Nullable String register);

    public abstract Builder scoring(@Nullable JobScoring scoring);

    abstract @Nullable Map<String, @Nullable Object> params();

    /** Adds one parameter. */
    public Builder param(String name, Object value) {
      Map<String, @Nullable Object> all =
          new LinkedHashMap<>(Objects.requireNonNullElse(params(), Map.of()));
      all.put(name, value);
      return params(all);
    }

    public abstract JobSpec build();
  }
}
