package dev.boostyard.cli.explain;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.cli.data.DataArgument;
import dev.boostyard.cli.data.ReadFlags;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.Rounds;
import dev.boostyard.node.VectorModule;
import dev.boostyard.tabular.DataReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that explains a model file on local data, as CSV on standard output. */
abstract class ExplanationCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "MODEL", description = "An XGBoost JSON or UBJSON file.")
  private Path modelFile = Path.of("");

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "DATA",
      description = "The rows to explain: " + DataArgument.FORMS)
  private List<String> data = new ArrayList<>();

  @Option(names = "--rounds", paramLabel = "WHICH", description = "As for predict.")
  private @Nullable String rounds;

  @Option(names = "--waive-base-margin", description = "As for predict.")
  private boolean waiveBaseMargin;

  @Option(names = "--refuse-unseen", description = "As for predict.")
  private boolean refuseUnseen;

  @Option(names = "--threads", paramLabel = "N", description = "All processors by default.")
  private int threads = Runtime.getRuntime().availableProcessors();

  @ArgGroup(validate = false, heading = ReadFlags.HEADING)
  private ReadFlags reading = new ReadFlags();

  abstract void explain(Model model, Predictor predictor, DataReader reader, Writer out)
      throws IOException;

  @Override
  public final Integer call() throws IOException {
    VectorModule.load();
    CommandException.requireAtLeastOne("--threads", threads);
    DataReader reader = reading.reader(new DataArgument(data)).threads(threads);
    Model model = Model.read(ReadFlags.existing(modelFile));
    Predictor predictor = model.predictor().threads(threads).refuseUnseenCategories(refuseUnseen);
    if (rounds != null) {
      predictor = predictor.rounds(Rounds.parse(rounds));
    }
    var out = new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8);
    try {
      explain(model, waiveBaseMargin ? predictor.withoutBaseMargin() : predictor, reader, out);
    } catch (IOException | UncheckedIOException e) {
      // The reader of the output, such as head, may have all it wants.
      if (!String.valueOf(e.getMessage()).endsWith("Broken pipe")) {
        throw e;
      }
    }
    return 0;
  }

  static void warn(String warning) {
    Display.standardError().say("warning: " + warning);
  }
}
