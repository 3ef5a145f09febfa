package dev.boostyard.api;

import com.google.auto.value.AutoBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to score. The parts have the dataset's rows in order, and the same bytes on any gang.
 *
 * @param model its id, or such as churn@3 or churn@champion. The job keeps the id that it meant on
 *     submission.
 * @param dataset the id of the rows to score
 * @param format parquet (the default) or csv
 * @param destination a folder without files, as an absolute path or an s3:// URI, below a prefix
 *     that the team may write to. Without it, the parts are stored for download.
 * @param keep columns to copy to the output as text, such as an id
 * @param margins also give the raw scores
 * @param leafIndices also give the leaf that each row reaches in each tree
 * @param contributions also give SHAP contributions
 * @param waiveBaseMargin score without the base margin column that the model was trained with
 * @param refuseUnseen fail at a category that the model does not know, instead of warning
 * @param rounds best, all, a number of first rounds, or a range such as 10:20, counted from 0 and
 *     without its end
 * @param rowsPerPart a million by default, or as many as keep the parts at 1000
 */
public record JobScoring(
    String model,
    String dataset,
    @Nullable String format,
    @Nullable String destination,
    @Nullable List<String> keep,
    @Nullable Boolean margins,
    @Nullable Boolean leafIndices,
    @Nullable Boolean contributions,
    @Nullable Boolean waiveBaseMargin,
    @Nullable Boolean refuseUnseen,
    @Nullable String rounds,
    @Nullable Long rowsPerPart) {

  public static Builder builder() {
    return new AutoBuilder_JobScoring_Builder();
  }

  public Builder toBuilder() {
    return new AutoBuilder_JobScoring_Builder(this);
  }

  /** Builds a {@link JobScoring}; what is left unset takes its default. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder model(String model);

    public abstract Builder dataset(String dataset);

    public abstract Builder format(@Nullable String format);

    public abstract Builder destination(@Nullable String destination);

    public abstract Builder keep(@Nullable List<String> keep);

    public abstract Builder margins(@Nullable Boolean margins);

    public abstract Builder leafIndices(@Nullable Boolean leafIndices);

    public abstract Builder contributions(@Nullable Boolean contributions);

    public abstract Builder waiveBaseMargin(@Nullable Boolean waiveBaseMargin);

    public abstract Builder refuseUnseen(@Nullable Boolean refuseUnseen);

    public abstract Builder rounds(@Nullable String rounds);

    public abstract Builder rowsPerPart(@Nullable Long rowsPerPart);

    public abstract JobScoring build();
  }
}
