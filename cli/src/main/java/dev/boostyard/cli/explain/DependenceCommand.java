package dev.boostyard.cli.explain;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.cli.data.ColumnFlags;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.engine.Axis;
import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.PartialDependence;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.BatchPrediction;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.Grids;
import dev.boostyard.tabular.RowSample;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code boostyard explain dependence}. */
@Command(
    name = "dependence",
    description = {
      "Write the partial dependence on one feature or two, as CSV on standard output.",
      "",
      "For each value of the feature, this is the mean prediction if every row had that value.",
      ""
    })
final class DependenceCommand extends ExplanationCommand {
  /** A sample is held in memory, at some tens of bytes a cell. */
  private static final int CELL_BYTES = 64;

  @Option(
      names = "--feature",
      required = true,
      paramLabel = "COL",
      description = "The feature to vary.")
  private String feature = "";

  @Option(
      names = "--values",
      split = ColumnFlags.COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "VALUE",
      description = "Its values, written as in a file. By default they are chosen from the rows.")
  private List<String> values = new ArrayList<>();

  @Option(names = "--by", paramLabel = "COL", description = "A second feature to vary.")
  private @Nullable String by;

  @Option(
      names = "--by-values",
      split = ColumnFlags.COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "VALUE",
      description = "The second feature's values.")
  private List<String> byValues = new ArrayList<>();

  @Option(
      names = "--points",
      paramLabel = "N",
      description = "The most values to choose for a numeric feature: 100, or 20 with --by.")
  private @Nullable Integer points;

  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "How many rows to take from all through the data: 1000 by default.")
  private int sample = 1_000;

  @Option(names = "--margins", description = "Average the raw scores, and not the predictions.")
  private boolean margins;

  @Override
  void explain(Model model, Predictor predictor, DataReader reader, Writer out) throws IOException {
    CommandException.requireAtLeastOne("--sample", sample);
    if (by == null && !byValues.isEmpty()) {
      throw CommandException.badUsage("--by-values needs --by");
    }
    List<String> features = by == null ? List.of(feature) : List.of(feature, by);
    features.forEach(model::featureIndex); // A misspelt name need not wait for the scan.
    DataIndex index = new BatchPrediction(model, _ -> predictor, Set.of(), List.of()).scan(reader);
    long[] rows = RowSample.spread(index.rows(), fitting(model, index));
    RowSample taken =
        RowSample.read(reader, index, predictor, null, rows, Runtime.getRuntime().maxMemory() / 4);
    taken.notes().forEach(ExplanationCommand::warn);
    try {
      PartialDependence found = dependence(model, predictor, taken.inputs(), features);
      found.warnings().forEach(ExplanationCommand::warn);
      Grids.write(found, margins ? "mean_margin" : "mean_prediction", out);
    } catch (BadCellException e) {
      throw e.at("row " + (rows[(int) e.row()] + 1), "");
    }
  }

  private int fitting(Model model, DataIndex index) {
    long cells = model.outputs() + (index.schema().isSparse() ? 0L : model.featureCount());
    long most = Math.max(1, Runtime.getRuntime().maxMemory() / 4 / CELL_BYTES / cells);
    if (Math.min(sample, index.rows()) > most) {
      throw CommandException.badUsage(
          "--sample is %d, and there is memory for %d rows; choose fewer".formatted(sample, most));
    }
    return sample;
  }

  private PartialDependence dependence(
      Model model, Predictor predictor, Table table, List<String> features) {
    int chosen = requireNonNullElse(points, Axis.defaultPoints(features.size()));
    List<Axis> grid = new ArrayList<>();
    for (String name : features) {
      List<String> given = ColumnFlags.unescape(grid.isEmpty() ? values : byValues);
      grid.add(
          given.isEmpty()
              ? predictor.axis(table, name, chosen)
              : Grids.readAxis(
                  model, predictor.signature(), name, given, ExplanationCommand::warn));
    }
    return margins
        ? predictor.partialDependenceOfMargins(table, grid)
        : predictor.partialDependence(table, grid);
  }
}
