package dev.boostyard.cli.training;

import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSearch;
import dev.boostyard.api.SearchValues;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.TimeSpan;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to cross-validate, and what to search. */
final class TuningFlags {
  static final String HEADING = "%nCross-validation and search:%n";

  private static final String NUMBER = "[-+]?(?:\\d+(?:\\.\\d+)?|\\.\\d+)(?:[eE][-+]?\\d{1,2})?";
  private static final Pattern RANGE =
      Pattern.compile("(" + NUMBER + ")\\.\\.(" + NUMBER + ")(:log)?");

  @Option(
      names = "--folds",
      paramLabel = "K",
      description = "Cross-validate in K folds, beside the model of all rows.")
  private @Nullable Integer folds;

  @Option(
      names = "--stratified",
      arity = "1",
      paramLabel = "BOOL",
      description =
          "Whether random folds keep the classes' shares. By default, if there are classes.")
  private @Nullable Boolean stratified;

  @Option(
      names = "--fold-time",
      paramLabel = "COL",
      description = "Score each fold by a model of the rows before it in this column.")
  private @Nullable String foldTime;

  @Option(
      names = "--fold-column",
      paramLabel = "COL",
      description = "Make a fold of each value of this column.")
  private @Nullable String foldColumn;

  @Option(
      names = "--out-of-fold",
      paramLabel = "FILE",
      description = "Save each row's fold, and its prediction by the model that did not see it.")
  @Nullable Path outOfFoldFile;

  @Option(
      names = "--trials",
      paramLabel = "N",
      description = "Try N sets of parameters, and train the best on all rows.")
  private @Nullable Integer trials;

  @Option(
      names = "--search",
      paramLabel = "METHOD",
      description = "bayesian, random or grid; bayesian by default.")
  private @Nullable String method;

  @Option(
      names = "--space",
      paramLabel = "NAME=VALUES",
      description =
          "What to search, in place of the built-in space: max_depth=3..9, eta=0.01..0.3:log or"
              + " subsample=0.7,1.")
  private List<String> space = new ArrayList<>();

  @Option(
      names = "--search-metric",
      paramLabel = "NAME",
      description = "What trials are compared by; the last eval_metric by default.")
  private @Nullable String metric;

  @Option(
      names = "--time-budget",
      paramLabel = "TIME",
      converter = TimeSpan.class,
      description = "End the search in time to finish within this, such as 10m.")
  private @Nullable Duration timeBudget;

  @Option(
      names = "--trials-out",
      paramLabel = "FILE",
      description = "Save the trials as CSV, again as more of them end.")
  @Nullable Path trialsFile;

  JobData.Builder addTo(JobData.Builder data) {
    return data.folds(folds)
        .stratified(stratified)
        .foldTime(foldTime)
        .foldColumn(foldColumn)
        .outOfFold(outOfFoldFile == null ? null : true);
  }

  /** Null unless a flag asks for one. */
  @Nullable JobSearch search() {
    JobSearch search =
        JobSearch.builder()
            .trials(trials)
            .method(method)
            .space(space.isEmpty() ? null : parseSpace())
            .metric(metric)
            .timeBudgetSeconds(TimeSpan.seconds(timeBudget))
            .build();
    if (!search.equals(JobSearch.builder().build())) {
      return search;
    }
    if (trialsFile != null) {
      throw CommandException.badUsage("--trials-out needs a search, such as --trials 30");
    }
    return null;
  }

  private Map<String, SearchValues> parseSpace() {
    Map<String, SearchValues> parsed = new LinkedHashMap<>();
    for (String given : space) {
      int equals = given.indexOf('=');
      String values = given.substring(equals + 1).strip();
      Matcher range = RANGE.matcher(values);
      if (equals < 1
          || values.isEmpty()
          || (!range.matches() && values.matches(".*(\\.\\.|:).*"))) {
        throw CommandException.badUsage(
            "--space %s is neither a range nor choices; write it like max_depth=3..9, eta=0.01..0.3:log or subsample=0.7,1"
                .formatted(given));
      }
      parsed.put(
          given.substring(0, equals).strip(),
          range.matches()
              ? rangeOf(range)
              : SearchValues.oneOf(List.of(values.split("\\s*,\\s*", -1))));
    }
    return parsed;
  }

  private static SearchValues rangeOf(Matcher range) {
    double min = Double.parseDouble(range.group(1));
    double max = Double.parseDouble(range.group(2));
    return range.group(3) == null ? SearchValues.range(min, max) : SearchValues.logRange(min, max);
  }
}
