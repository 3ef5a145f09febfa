package dev.boostyard.api;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows to predict.
 *
 * @param rows each row's cells by column name; null is missing
 * @param margins also give the raw scores
 * @param leafIndices also give the leaf that each row reaches in each tree
 * @param contributions also give SHAP contributions
 * @param waiveBaseMargin predict without the base margin column that the model was trained with
 * @param refuseUnseen fail at a category that the model does not know, instead of warning
 */
public record PredictRequest(
    List<Map<String, @Nullable Object>> rows,
    @Nullable Boolean margins,
    @Nullable Boolean leafIndices,
    @Nullable Boolean contributions,
    @Nullable Boolean waiveBaseMargin,
    @Nullable Boolean refuseUnseen) {

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.rows = rows;
    builder.margins = margins;
    builder.leafIndices = leafIndices;
    builder.contributions = contributions;
    builder.waiveBaseMargin = waiveBaseMargin;
    builder.refuseUnseen = refuseUnseen;
    return builder;
  }

  /** Builds a {@link PredictRequest}; what is left unset takes its default. */
  public static final class Builder {
    private @Nullable List<Map<String, @Nullable Object>> rows;
    private @Nullable Boolean margins;
    private @Nullable Boolean leafIndices;
    private @Nullable Boolean contributions;
    private @Nullable Boolean waiveBaseMargin;
    private @Nullable Boolean refuseUnseen;

    private Builder() {}

    public Builder rows(List<Map<String, @Nullable Object>> rows) {
      this.rows = rows;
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

    public PredictRequest build() {
      return new PredictRequest(
          Objects.requireNonNull(rows, "rows is not set"),
          margins,
          leafIndices,
          contributions,
          waiveBaseMargin,
          refuseUnseen);
    }
  }
}
