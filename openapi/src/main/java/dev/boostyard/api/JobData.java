package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.google.auto.value.AutoBuilder;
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
 * @param validationGroup a column whose equal values are held out together, in that set or in a
 *     fold
 * @param features the features, in order; by default every column without a role
 * @param ignore columns to leave out
 * @param categorical numeric columns to read as categories
 * @param folds cross-validate in this many folds, from 2 to 100, beside the model of all rows
 * @param stratified whether random folds keep the classes' shares; by default, if there are classes
 * @param foldTime a column in which the folds go forward: each is scored by a model of the rows
 *     before it
 * @param foldColumn a column of which each value is a fold
 * @param outOfFold keep each row's prediction by the one model that did not see it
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
        @Nullable List<String> categorical,
    @Nullable Integer folds,
    @Nullable Boolean stratified,
    @Nullable String foldTime,
    @Nullable String foldColumn,
    @Nullable Boolean outOfFold) {

  public static Builder builder() {
    return new AutoBuilder_JobData_Builder();
  }

  public Builder toBuilder() {
    return new AutoBuilder_JobData_Builder(this);
  }

  /** Builds a {@link JobData}; what is left unset takes its default. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder train(String train);

    public abstract Builder evals(@Nullable List<EvaluationSet> evals);

    public abstract Builder label(@Nullable List<String> label);

    public abstract Builder labelLowerBound(@Nullable String labelLowerBound);

    public abstract Builder labelUpperBound(@Nullable String labelUpperBound);

    public abstract Builder weight(@Nullable String weight);

    public abstract Builder baseMargin(@Nullable List<String> baseMargin);

    public abstract Builder qid(@Nullable String qid);

    public abstract Builder dropMissingLabels(@Nullable Boolean dropMissingLabels);

    public abstract Builder validationFraction(@Nullable Double validationFraction);

    public abstract Builder validationGroup(@Nullable String validationGroup);

    public abstract Builder features(@Nullable List<String> features);

    public abstract Builder ignore(@Nullable List<String> ignore);

    public abstract Builder categorical(@Nullable List<String> categorical);

    public abstract Builder folds(@Nullable Integer folds);

    public abstract Builder stratified(@Nullable Boolean stratified);

    public abstract Builder foldTime(@Nullable String foldTime);

    public abstract Builder foldColumn(@Nullable String foldColumn);

    public abstract Builder outOfFold(@Nullable Boolean outOfFold);

    abstract @Nullable List<EvaluationSet> evals();

    /** Sets a single label column. */
    public Builder labelColumn(String column) {
      return label(List.of(column));
    }

    /** Adds one evaluation set. */
    public Builder eval(String name, String dataset) {
      List<EvaluationSet> all = new ArrayList<>(Objects.requireNonNullElse(evals(), List.of()));
      all.add(EvaluationSet.of(name, dataset));
      return evals(all);
    }

    public abstract JobData build();
  }
}
