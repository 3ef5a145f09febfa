package dev.boostyard.cli.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.cli.data.ColumnFlags;
import dev.boostyard.cli.data.DataArgument;
import dev.boostyard.cli.data.ReadFlags;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.WholeFiles;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.Rounds;
import dev.boostyard.node.VectorModule;
import dev.boostyard.tabular.BatchPrediction;
import dev.boostyard.tabular.BatchPrediction.Extra;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.OutputFormat;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard predict}. */
@Command(
    description = {
      "Predict from a model file, as CSV on standard output or into a file.",
      "",
      "Rows keep their order, and columns are matched by name.",
      ""
    })
public final class PredictCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "MODEL", description = "An XGBoost JSON or UBJSON file.")
  private Path modelFile = Path.of("");

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "DATA",
      description = "The rows to predict: " + DataArgument.FORMS)
  private List<String> data = new ArrayList<>();

  @Mixin private PredictionFlags flags = new PredictionFlags();

  @Option(
      names = "--base-margin",
      split = ColumnFlags.COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "COL",
      description = "Starting margins. By default, the columns that the model was trained with.")
  private List<String> baseMargin = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "The file to write: Parquet if it ends in .parquet or .pq, and otherwise CSV.")
  private @Nullable Path file;

  @Option(names = "--threads", paramLabel = "N", description = "All processors by default.")
  private int threads = Runtime.getRuntime().availableProcessors();

  @ArgGroup(validate = false, heading = ReadFlags.HEADING)
  private ReadFlags reading = new ReadFlags();

  @Override
  public Integer call() throws IOException {
    VectorModule.load();
    CommandException.requireAtLeastOne("--threads", threads);
    Display display = Display.standardError();
    if (file != null) {
      WholeFiles.requireWritable("--out", file);
      new DataArgument(data).requireNotOverwritten("--out", file);
      new DataArgument(List.of(modelFile.toString())).requireNotOverwritten("--out", file);
    }
    DataReader reader = reading.reader(new DataArgument(data)).threads(threads);
    Model model = Model.read(ReadFlags.existing(modelFile));
    var batch =
        new BatchPrediction(
            model,
            this::configure,
            Extra.of(flags.margins, flags.leaves, flags.contributions),
            flags.keep());
    DataIndex index = batch.scan(reader);
    batch.notes(index).forEach(note -> display.say("warning: " + note));
    if (file != null) {
      boolean isParquet = file.toString().matches("(?is).*\\.(parquet|pq)");
      WholeFiles.write(
          file,
          draft -> {
            try (OutputStream out = Files.newOutputStream(draft)) {
              batch
                  .write(reader, index, isParquet ? OutputFormat.PARQUET : OutputFormat.CSV, out)
                  .forEach(warning -> display.say("warning: " + warning));
            }
          });
      display.say("saved %s: %d rows".formatted(file, index.rows()));
      return 0;
    }
    if (batch.needsRehearsal(index)) {
      batch.rehearse(reader, index);
    }

    var out = new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8);
    try {
      batch.write(reader, index, out).forEach(warning -> display.say("warning: " + warning));
    } catch (UncheckedIOException e) {
      if (PredictionFlags.isClosedPipe(e)) {
        return 0;
      }
      throw e;
    }
    return 0;
  }

  private Predictor configure(Predictor plain) {
    Predictor predictor = plain.threads(threads).refuseUnseenCategories(flags.refuseUnseen);
    if (flags.rounds != null) {
      predictor = predictor.rounds(Rounds.parse(flags.rounds));
    }
    if (baseMargin.isEmpty()) {
      return flags.waiveBaseMargin ? predictor.withoutBaseMargin() : predictor;
    }
    if (flags.waiveBaseMargin) {
      throw CommandException.badUsage("choose one of --base-margin and --waive-base-margin");
    }
    return predictor.baseMargin(ColumnFlags.unescape(baseMargin).toArray(String[]::new));
  }
}
