package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.google.auto.value.AutoBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Models to score on every row of one dataset.
 *
 * @param models up to ten ids, or references such as churn@champion
 * @param dataset a dataset's id
 * @param metrics any that eval_metric takes; by default those of the first model's training
 * @param label the columns with the true values; by default those that training had
 * @param weight the column of row weights
 * @param qid the column that groups rows into queries, for ranking
 * @param labelLowerBound the column where a censored label's interval starts
 * @param labelUpperBound the column where that interval ends
 */
public record ComparisonRequest(
    List<String> models,
    String dataset,
    @Nullable List<String> metrics,
    @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
        @Nullable List<String> label,
    @Nullable String weight,
    @Nullable String qid,
    @Nullable String labelLowerBound,
    @Nullable String labelUpperBound) {
  public static Builder builder() {
    return new AutoBuilder_ComparisonRequest_Builder();
  }

  /** Builds a {@link ComparisonRequest}; what is left unset takes its default. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder models(List<String> models);

    public abstract Builder dataset(String dataset);

    public abstract Builder metrics(@Nullable List<String> metrics);

    public abstract Builder label(@Nullable List<String> label);

    public abstract Builder weight(@Nullable String weight);

    public abstract Builder qid(@Nullable String qid);

    public abstract Builder labelLowerBound(@Nullable String labelLowerBound);

    public abstract Builder labelUpperBound(@Nullable String labelUpperBound);

    public abstract ComparisonRequest build();
  }
}
