package dev.boostyard.cli.explain;

import dev.boostyard.cli.data.ColumnFlags;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Predictor;
import dev.boostyard.tabular.BatchInteractions;
import dev.boostyard.tabular.BatchPrediction;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code boostyard explain interactions}. */
@Command(
    name = "interactions",
    description = {
      "Write each row's SHAP interaction values, as CSV on standard output.",
      "",
      "A line holds one row's value for two features. Values of 0 are left out.",
      ""
    })
final class InteractionsCommand extends ExplanationCommand {
  @Option(
      names = "--keep",
      split = ColumnFlags.COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "COL",
      description = "Columns to copy to each line, such as an id.")
  private List<String> keep = new ArrayList<>();

  @Option(
      names = "--summary",
      description = "Write each pair of features once, with its mean absolute value over the rows.")
  private boolean summary;

  @Override
  void explain(Model model, Predictor predictor, DataReader reader, Writer out) throws IOException {
    if (summary && !keep.isEmpty()) {
      throw CommandException.badUsage("choose one of --summary and --keep");
    }
    List<String> kept = ColumnFlags.unescape(keep);
    var check = new BatchPrediction(model, _ -> predictor, Set.of(), kept);
    DataIndex index = check.scan(reader);
    var interactions = new BatchInteractions(model, predictor, reader, index);
    check.notes(index).forEach(ExplanationCommand::warn);
    check.rehearse(reader, index).forEach(ExplanationCommand::warn);
    if (summary) {
      interactions.writeSummary(out);
    } else {
      interactions.write(kept, out);
    }
  }
}
