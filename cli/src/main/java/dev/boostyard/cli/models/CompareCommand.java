package dev.boostyard.cli.models;

import dev.boostyard.api.ComparedMetric;
import dev.boostyard.api.ComparedModel;
import dev.boostyard.api.Comparison;
import dev.boostyard.api.ComparisonRequest;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.sdk.BoostyardClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard models compare}. */
@Command(name = "compare", description = "Score models on every row of a dataset.")
final class CompareCommand implements Runnable {
  @Parameters(
      arity = "1..*",
      paramLabel = "MODEL",
      description = "Such as churn@champion churn@latest.")
  private List<String> models = List.of();

  @Option(names = "--dataset", required = true, paramLabel = "ID")
  private String dataset = "";

  @Option(
      names = "--metric",
      paramLabel = "NAME",
      split = ",",
      description = "Any eval_metric; by default those of the first model's training.")
  private @Nullable List<String> metrics;

  @Option(
      names = "--label",
      paramLabel = "COL",
      description = "By default, that of training. Repeat it for more.")
  private @Nullable List<String> label;

  @Option(names = "--weight", paramLabel = "COL", description = "Row weights.")
  private @Nullable String weight;

  @Option(
      names = "--qid",
      paramLabel = "COL",
      description = "Groups rows into queries, for ranking.")
  private @Nullable String qid;

  @Option(names = "--label-lower-bound", paramLabel = "COL", description = "For survival:aft.")
  private @Nullable String lowerBound;

  @Option(names = "--label-upper-bound", paramLabel = "COL", description = "For survival:aft.")
  private @Nullable String upperBound;

  @Mixin private JsonFlag json = new JsonFlag();

  @Override
  public void run() {
    Comparison comparison =
        BoostyardClient.create()
            .registry()
            .compare(
                new ComparisonRequest(
                    models, dataset, metrics, label, weight, qid, lowerBound, upperBound));
    json.print(comparison, () -> describe(comparison));
  }

  private static void describe(Comparison comparison) {
    var table = new Listing<ComparedModel>().column("MODEL", CompareCommand::referenceTo);
    for (ComparedMetric metric : comparison.metrics()) {
      table.column(
          metric.name() + (metric.higherIsBetter() ? " (higher is better)" : " (lower is better)"),
          result -> result.scores().get(metric.name()));
    }
    table.print(comparison.results(), System.out);
    for (ComparedModel result : comparison.results()) {
      result
          .warnings()
          .forEach(
              warning ->
                  Display.standardError().say("warning: " + referenceTo(result) + ": " + warning));
    }
  }

  private static String referenceTo(ComparedModel result) {
    return result.modelName() == null
        ? result.model()
        : result.modelName() + "@" + result.modelVersion();
  }
}
