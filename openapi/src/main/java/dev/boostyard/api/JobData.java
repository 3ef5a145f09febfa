package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The data of a job. A column that has a role, such as label or weight, is never a feature.
 *
 * @param train the id of the training dataset
 * @param evals more datasets to report metrics on
 * @param label the column to predict, or several
 * @param labelLowerBound the column where a censored label's interval starts
 * @param labelUpperBound the column where that interval ends
 * @param weight the column of row weights
 * @param baseMargin the column of starting margins, or one per output
 * @param qid the column that groups rows into queries, for ranking
 * @param dropMissingLabels leave out rows without a label, which are otherwise an error
 * @param validationFraction the share of training rows to hold out as the set "validation"
 * @param validationGroup a column whose equal values are held out together
 * @param features the features, in order; by default every column without a role
 * @param ignore columns to leave out
 * @param categorical numeric columns to read as categories
 */
public record JobData(
    String train,
    @Nullable List<EvaluationSet> evals,
    @JsonFormat(
            with = {
              JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY,
              JsonFormat.Feature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED
            })
        @Nullable List<String> label,
    @Nullable String labelLowerBound,
    @Nullable String labelUpperBound,
    @Nullable String weight,
    @JsonFormat(
            with = {
              JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY,
              JsonFormat.Feature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED
            })
        @Nullable List<String> baseMargin,
    @Nullable String qid,
    @Nullable Boolean dropMissingLabels,
    @Nullable Double validationFraction,
    @Nullable String validationGroup,
    @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
        @Nullable List<String> features,
    @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
        @Nullable List<String> ignore,
    @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
        @Nullable List<String> categorical) {

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.train = train;
    builder.evals = evals;
    builder.label = label;
    builder.labelLowerBound = labelLowerBound;
    builder.labelUpperBound = labelUpperBound;
    builder.weight = weight;
    builder.baseMargin = baseMargin;
    builder.qid = qid;
    builder.dropMissingLabels = dropMissingLabels;
    builder.validationFraction = validationFraction;
    builder.validationGroup = validationGroup;
    builder.features = features;
    builder.ignore = ignore;
    builder.categorical = categorical;
    return builder;
  }

  /** Builds a {@link JobData}; what is left unset takes its default. */
  public static final class Builder {
    private @Nullable String train;
    private @Nullable List<EvaluationSet> evals;
    private @Nullable List<String> label;
    private @Nullable String labelLowerBound;
    private @Nullable String labelUpperBound;
    private @Nullable String weight;
    private @Nullable List<String> baseMargin;
    private @Nullable String qid;
    private @Nullable Boolean dropMissingLabels;
    private @Nullable Double validationFraction;
    private @Nullable String validationGroup;
    private @Nullable List<String> features;
    private @Nullable List<String> ignore;
    private @Nullable List<String> categorical;

    private Builder() {}

    public Builder train(String train) {
      this.train = train;
      return this;
    }

    public Builder evals(@Nullable List<EvaluationSet> evals) {
      this.evals = evals;
      return this;
    }

    public Builder label(@Nullable List<String> label) {
      this.label = label;
      return this;
    }

    public Builder labelLowerBound(@Nullable String labelLowerBound) {
      this.labelLowerBound = labelLowerBound;
      return this;
    }

    public Builder labelUpperBound(@Nullable String labelUpperBound) {
      this.labelUpperBound = labelUpperBound;
      return this;
    }

    public Builder weight(@Nullable String weight) {
      this.weight = weight;
      return this;
    }

    public Builder baseMargin(@Nullable List<String> baseMargin) {
      this.baseMargin = baseMargin;
      return this;
    }

    public Builder qid(@Nullable String qid) {
      this.qid = qid;
      return this;
    }

    public Builder dropMissingLabels(@Nullable Boolean dropMissingLabels) {
      this.dropMissingLabels = dropMissingLabels;
      return this;
    }

    public Builder validationFraction(@Nullable Double validationFraction) {
      this.validationFraction = validationFraction;
      return this;
    }

    public Builder validationGroup(@Nullable String validationGroup) {
      this.validationGroup = validationGroup;
      return this;
    }

    public Builder features(@Nullable List<String> features) {
      this.features = features;
      return this;
    }

    public Builder ignore(@Nullable List<String> ignore) {
      this.ignore = ignore;
      return this;
    }

    public Builder categorical(@Nullable List<String> categorical) {
      this.categorical = categorical;
      return this;
    }

    /** Sets a single label column. */
    public Builder labelColumn(String column) {
      return label(List.of(column));
    }

    /** Adds one evaluation set. */
    public Builder eval(String name, String dataset) {
      evals = evals == null ? new ArrayList<>() : new ArrayList<>(evals);
      evals.add(EvaluationSet.of(name, dataset));
      return this;
    }

    public JobData build() {
      return new JobData(
          Objects.requireNonNull(train, "train is not set"),
          evals,
          label,
          labelLowerBound,
          labelUpperBound,
          weight,
          baseMargin,
          qid,
          dropMissingLabels,
          validationFraction,
          validationGroup,
          features,
          ignore,
          categorical);
    }
  }
}
