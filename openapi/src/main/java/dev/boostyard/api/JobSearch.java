package dev.boostyard.api;

import com.google.auto.value.AutoBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A search for parameters. Those that the job's params give stay fixed.
 *
 * @param trials how many to try, up to 1000. A grid, or a search with a time budget, needs none.
 * @param method bayesian (the default), random or grid
 * @param space what each parameter may be; by default, a built-in space for the objective
 * @param metric what trials are compared by; the last eval_metric by default
 * @param timeBudgetSeconds cuts the sequence of trials short
 */
public record JobSearch(
    @Nullable Integer trials,
    @Nullable String method,
    @Nullable Map<String, SearchValues> space,
    @Nullable String metric,
    @Nullable Integer timeBudgetSeconds) {

  public static Builder builder() {
    return new AutoBuilder_JobSearch_Builder();
  }

  public Builder toBuilder() {
    return new AutoBuilder_JobSearch_Builder(this);
  }

  /** Builds a {@link JobSearch}; what is left unset takes its default. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder trials(@Nullable Integer trials);

    public abstract Builder method(@Nullable String method);

    public abstract Builder space(@Nullable Map<String, SearchValues> space);

    public abstract Builder metric(@Nullable String metric);

    public abstract Builder timeBudgetSeconds(@Nullable Integer timeBudgetSeconds);

    public abstract JobSearch build();
  }
}
