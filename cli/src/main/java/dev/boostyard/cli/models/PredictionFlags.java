package dev.boostyard.cli.models;

import dev.boostyard.api.BatchOptions;
import dev.boostyard.cli.data.ColumnFlags;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * What to predict: the flags that {@code predict}, {@code models predict} and {@code score} share.
 */
public final class PredictionFlags {
  @Option(
      names = "--keep",
      split = ColumnFlags.COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "COL",
      description = "Columns to copy to the output, such as an id.")
  private List<String> keep = new ArrayList<>();

  @Option(names = "--margins", description = "Add the raw scores.")
  boolean margins;

  @Option(names = "--leaves", description = "Add the leaf that each row reaches in each tree.")
  boolean leaves;

  @Option(names = "--contributions", description = "Add each feature's SHAP value, and the bias.")
  boolean contributions;

  @Option(
      names = "--waive-base-margin",
      description = "Predict without the base margin columns that the model was trained with.")
  boolean waiveBaseMargin;

  @Option(
      names = "--refuse-unseen",
      description = "Fail at a category that the model does not know, instead of warning.")
  boolean refuseUnseen;

  @Option(
      names = "--rounds",
      paramLabel = "WHICH",
      description =
          "best, all, N for the first N, or FROM:TO, from 0 and without TO. By default as in the"
              + " tool that saved the model.")
  @Nullable String rounds;

  /** Whether the reader, such as head, has all it wants. */
  static boolean isClosedPipe(UncheckedIOException failure) {
    return failure.getCause() != null && "Broken pipe".equals(failure.getCause().getMessage());
  }

  List<String> keep() {
    return ColumnFlags.unescape(keep);
  }

  public BatchOptions toOptions() {
    return new BatchOptions(
        keep(), margins, leaves, contributions, waiveBaseMargin, refuseUnseen, rounds);
  }
}
