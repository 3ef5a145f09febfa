package dev.boostyard.api;

import java.util.ArrayList;
import java.util.LinkedHashMap;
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
 * @param rounds best, all, a number of first rounds, or a range such as 10:20, counted from 0 and
 *     without its end; by default as in the tool that saved the model
 */
public record PredictRequest(
    List<Map<String, @Nullable Object>> rows,
    @Nullable Boolean margins,
    @Nullable Boolean leafIndices,
    @Nullable Boolean contributions,
    @Nullable Boolean waiveBaseMargin,
    @Nullable Boolean refuseUnseen,
    @Nullable String rounds) {
  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    return builder()
        .rows(rows)
        .margins(margins)
        .leafIndices(leafIndices)
        .contributions(contributions)
        .waiveBaseMargin(waiveBaseMargin)
        .refuseUnseen(refuseUnseen)
        .rounds(rounds);
  }

  /** Builds a {@link PredictRequest}; what is left unset takes its default. */
  public static final class Builder {
    // A common superclass would change these methods' return types for compiled callers.
    private final BatchOptions.Builder options = BatchOptions.builder();
    private @Nullable List<Map<String, @Nullable Object>> rows;

    private Builder() {}

    public Builder rows(List<Map<String, @Nullable Object>> rows) {
      this.rows = new ArrayList<>(rows);
      return this;
    }

    /** Adds one row. */
    public Builder row(Map<String, ? extends @Nullable Object> cells) {
      if (rows == null) {
        rows = new ArrayList<>();
      }
      rows.add(new LinkedHashMap<>(cells));
      return this;
    }

    public Builder margins(@Nullable Boolean margins) {
      options.margins(margins);
      return this;
    }

    public Builder leafIndices(@Nullable Boolean leafIndices) {
      options.leafIndices(leafIndices);
      return this;
    }

    public Builder contributions(@Nullable Boolean contributions) {
      options.contributions(contributions);
      return this;
    }

    public Builder waiveBaseMargin(@Nullable Boolean waiveBaseMargin) {
      options.waiveBaseMargin(waiveBaseMargin);
      return this;
    }

    public Builder refuseUnseen(@Nullable Boolean refuseUnseen) {
      options.refuseUnseen(refuseUnseen);
      return this;
    }

    public Builder rounds(@Nullable String rounds) {
      options.rounds(rounds);
      return this;
    }

    public PredictRequest build() {
      BatchOptions set = options.build();
      return new PredictRequest(
          new ArrayList<>(Objects.requireNonNull(rows, "rows is not set")),
          set.margins(),
          set.leafIndices(),
          set.contributions(),
          set.waiveBaseMargin(),
          set.refuseUnseen(),
          set.rounds());
    }
  }
}
