package dev.boostyard.api;

import com.google.auto.value.AutoBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a batch of predictions holds.
 *
 * @param keep a column to copy to the output, such as an id; repeat it for more
 * @param margins also give the raw scores
 * @param leafIndices also give the leaf that each row reaches in each tree
 * @param contributions also give SHAP contributions
 * @param waiveBaseMargin predict without the base margin column that the model was trained with
 * @param refuseUnseen fail at a category that the model does not know, instead of warning
 * @param rounds best, all, a number of first rounds, or a range such as 10:20, counted from 0 and
 *     without its end; by default as in the tool that saved the model
 */
public record BatchOptions(
    @Nullable List<String> keep,
    @Nullable Boolean margins,
    @Nullable Boolean leafIndices,
    @Nullable Boolean contributions,
    @Nullable Boolean waiveBaseMargin,
    @Nullable Boolean refuseUnseen,
    @Nullable String rounds) {
  /** The header of the answer that holds its warnings, as a JSON list of strings. */
  public static final String WARNINGS_HEADER = "Boostyard-Warnings";

  /** The header that holds the id of the model that answered. */
  public static final String MODEL_HEADER = "Boostyard-Model";

  /** The header that holds its version, such as churn@3, if it was asked for by name. */
  public static final String VERSION_HEADER = "Boostyard-Model-Version";

  public static Builder builder() {
    return new AutoBuilder_BatchOptions_Builder();
  }

  /** Builds a {@link BatchOptions}; what is left unset takes its default. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder keep(@Nullable List<String> keep);

    public abstract Builder margins(@Nullable Boolean margins);

    public abstract Builder leafIndices(@Nullable Boolean leafIndices);

    public abstract Builder contributions(@Nullable Boolean contributions);

    public abstract Builder waiveBaseMargin(@Nullable Boolean waiveBaseMargin);

    public abstract Builder refuseUnseen(@Nullable Boolean refuseUnseen);

    public abstract Builder rounds(@Nullable String rounds);

    public abstract BatchOptions build();
  }
}
