package dev.boostyard.api;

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

  public static Builder builder() {
    return new Builder();
  }

  /** Builds a {@link BatchOptions}; what is left unset takes its default. */
  public static final class Builder {
    private @Nullable List<String> keep;
    private @Nullable Boolean margins;
    private @Nullable Boolean leafIndices;
    private @Nullable Boolean contributions;
    private @Nullable Boolean waiveBaseMargin;
    private @Nullable Boolean refuseUnseen;

    private @Nullable String rounds;

    private Builder() {}

    public Builder keep(@Nullable List<String> keep) {
      this.keep = keep;
      return this;
    }

    public Builder margins(@Nullable Boolean margins) {
      this.margins = margins;
      return this;
    }

    public Builder leafIndices(@Nullable Boolean leafIndices) {
      this.leafIndices = leafIndices;
      return this;
    }

    public Builder contributions(@Nullable Boolean contributions) {
      this.contributions = contributions;
      return this;
    }

    public Builder waiveBaseMargin(@Nullable Boolean waiveBaseMargin) {
      this.waiveBaseMargin = waiveBaseMargin;
      return this;
    }

    public Builder refuseUnseen(@Nullable Boolean refuseUnseen) {
      this.refuseUnseen = refuseUnseen;
      return this;
    }

    public Builder rounds(@Nullable String rounds) {
      this.rounds = rounds;
      return this;
    }

    public BatchOptions build() {
      return new BatchOptions(
          keep, margins, leafIndices, contributions, waiveBaseMargin, refuseUnseen, rounds);
    }
  }
}
