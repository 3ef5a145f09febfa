package dev.boostyard.cli.data;

import dev.boostyard.api.JobData;
import dev.boostyard.cli.support.CommandException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The roles of the data's columns. */
public final class ColumnFlags {
  /** Lists are split at commas; {@code \,} keeps one in a name. */
  public static final String COMMA = "(?<!\\\\),";

  @Option(
      names = "--label",
      split = COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "COL",
      description = "The column to predict, or several.")
  private @Nullable List<String> label;

  @Option(
      names = "--label-lower-bound",
      paramLabel = "COL",
      description = "Instead of --label: where a censored label's interval starts.")
  private @Nullable String labelLowerBound;

  @Option(names = "--label-upper-bound", paramLabel = "COL", description = "Where it ends.")
  private @Nullable String labelUpperBound;

  @Option(names = "--weight", paramLabel = "COL", description = "The rows' weights.")
  private @Nullable String weight;

  @Option(
      names = "--base-margin",
      split = COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "COL",
      description = "The rows' starting margins, such as a log exposure.")
  private @Nullable List<String> baseMargin;

  @Option(names = "--qid", paramLabel = "COL", description = "The query of each row, for ranking.")
  private @Nullable String qid;

  @Option(
      names = "--features",
      split = COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "COL",
      description = "The features, in order. By default, every column without a role.")
  private @Nullable List<String> features;

  @Option(
      names = "--ignore",
      split = COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "COL",
      description = "Columns to leave out.")
  private @Nullable List<String> ignore;

  @Option(
      names = "--categorical",
      split = COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "COL",
      description = "Columns of numbers to read as categories.")
  private @Nullable List<String> categorical;

  @Option(
      names = "--validation-fraction",
      paramLabel = "SHARE",
      description = "Hold out this share of the rows, such as 0.2, as the set 'validation'.")
  private @Nullable Double validationFraction;

  @Option(
      names = "--validation-group",
      paramLabel = "COL",
      description = "Hold out rows together that agree in this column, in that set or in a fold.")
  private @Nullable String validationGroup;

  @Option(names = "--drop-missing-labels", description = "Leave out rows that have no label.")
  private @Nullable Boolean dropMissingLabels;

  public JobData.Builder toData() {
    if (label == null && labelLowerBound == null && labelUpperBound == null) {
      throw CommandException.badUsage("say which column to predict, with --label COL");
    }
    return JobData.builder()
        .label(names(label))
        .labelLowerBound(labelLowerBound)
        .labelUpperBound(labelUpperBound)
        .dropMissingLabels(dropMissingLabels)
        .weight(weight)
        .baseMargin(names(baseMargin))
        .qid(qid)
        .features(names(features))
        .ignore(names(ignore))
        .categorical(names(categorical))
        .validationFraction(validationFraction)
        .validationGroup(validationGroup);
  }

  private static @Nullable List<String> names(@Nullable List<String> given) {
    return given == null ? null : unescape(given);
  }

  public static List<String> unescape(List<String> names) {
    return names.stream().map(name -> name.replace("\\,", ",").strip()).toList();
  }
}
