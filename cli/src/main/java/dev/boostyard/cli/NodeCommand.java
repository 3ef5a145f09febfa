package dev.boostyard.cli;

import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.node.Datasets;
import dev.boostyard.node.GangSettings;
import dev.boostyard.node.KubeflowStatus;
import dev.boostyard.node.NodeFailure;
import dev.boostyard.node.NodeListener;
import dev.boostyard.node.NodeTraining;
import dev.boostyard.node.VectorModule;
import dev.boostyard.tabular.DataReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code boostyard node}. */
@Command(
    description = {
      "Train in this process, with no service.",
      "",
      "The node is alone, or one rank of the gang that DMLC_NUM_WORKER, DMLC_TASK_ID, "
          + "DMLC_TRACKER_URI and DMLC_TRACKER_PORT describe. It then takes its share of DATA, and "
          + "rank 0 writes the model. A gang beyond loopback needs BOOSTYARD_GANG_SECRET.",
      ""
    })
final class NodeCommand implements Callable<Integer>, Datasets {
  @Mixin private JobFlags job = new JobFlags();

  @Option(names = "--threads", paramLabel = "N", description = "All processors by default.")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--join-timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for the other ranks to start; 300 by default.")
  private int joinSeconds = 300;

  @Option(
      names = "--silence-timeout",
      paramLabel = "SECONDS",
      description = "How long a rank may miss heartbeats; 15 by default.")
  private int silenceSeconds = 15;

  @Override
  public Integer call() throws IOException {
    VectorModule.load();
    CommandException.requireAtLeastOne("--threads", threads);
    CommandException.requireAtLeastOne("--join-timeout", joinSeconds);
    CommandException.requireAtLeastOne("--silence-timeout", silenceSeconds);
    GangSettings gang = GangSettings.of(System.getenv());
    job.dataFiles().forEach(job.reading()::reader);
    Results results = gang.rank() == 0 ? job.results() : null;

    Display display = Display.standardError();
    TrainingResult result = train(gang, display);
    if (results != null) {
      results.saveModel(result.model(), display);
      results.saveMetrics(result::metrics);
    }
    return 0;
  }

  private TrainingResult train(GangSettings gang, Display display) throws IOException {
    String prefix = gang.size() == 1 ? "" : "[node-" + gang.rank() + "] ";
    var kubeflow = new KubeflowStatus(System.getenv(), display::say);
    var listener =
        new NodeListener() {
          @Override
          public void onLog(String line) {
            display.log(prefix, line);
          }

          @Override
          public void onRound(int round, int total, List<MetricValue> metrics) {
            kubeflow.onRound(round, total, metrics);
          }
        };
    var training =
        new NodeTraining(
            job.toSpec(DataArgument::toString).build(),
            job.readBaseModel(),
            this,
            threads,
            listener);
    try (kubeflow) {
      if (gang.size() == 1) {
        return training.runAlone();
      }
      display.say(prefix + "joining as " + gang);
      return training.run(
          gang.collective()
              .joinTimeout(Duration.ofSeconds(joinSeconds))
              .silenceTimeout(Duration.ofSeconds(silenceSeconds))
              .onTrackerListening(port -> display.say(prefix + "the tracker is on port " + port)));
    } catch (OutOfMemoryError e) {
      throw CommandException.failure(NodeFailure.of(e).message());
    } finally {
      display.finish();
    }
  }

  @Override
  public String displayName(String dataset) {
    return dataset;
  }

  @Override
  public Table readShare(
      String dataset, UnaryOperator<Schema> wanted, Collective collective, Consumer<String> notes) {
    return reader(dataset).onNote(notes).readShare(collective, wanted);
  }

  @Override
  public InvalidInputException locate(String dataset, BadCellException error) {
    DataReader reader = reader(dataset);
    return reader.locate(error, reader.scan());
  }

  private DataReader reader(String dataset) {
    return job.reading().reader(DataArgument.named(dataset, job.dataFiles())).threads(threads);
  }
}
