package dev.boostyard.cli.training;

import static java.util.Objects.requireNonNull;

import dev.boostyard.agent.KubeflowStatus;
import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.api.JobSpec;
import dev.boostyard.cli.data.DataArgument;
import dev.boostyard.cli.jobs.TrialsTable;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.engine.Trial;
import dev.boostyard.node.FileDatasets;
import dev.boostyard.node.GangSettings;
import dev.boostyard.node.NodeListener;
import dev.boostyard.node.NodeTraining;
import dev.boostyard.node.RoundLine;
import dev.boostyard.node.VectorModule;
import dev.boostyard.protocol.TrainingSpecs;
import dev.boostyard.protocol.Trials;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.OutOfFoldWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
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
public final class NodeCommand implements Callable<Integer> {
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
    TrainingResult result = train(gang, results, display);
    if (results != null) {
      results.saveModel(result.model(), display);
      results.saveMetrics(result::metrics);
      results.saveOutOfFold(
          file -> OutOfFoldWriter.write(result.outOfFold().orElseThrow(), result.model(), file),
          display);
      TrialsTable.describeBest(result.trials().stream().map(Trials::toApi).toList())
          .forEach(display::say);
    }
    return 0;
  }

  private TrainingResult train(GangSettings gang, @Nullable Results results, Display display)
      throws IOException {
    String prefix = gang.size() == 1 ? "" : "[node-" + gang.rank() + "] ";
    var kubeflow = new KubeflowStatus(System.getenv(), display::say);
    var listener =
        new NodeListener() {
          private final SortedMap<Integer, Trial> ended = new TreeMap<>();

          @Override
          public void onTrial(Trial trial, int total) {
            ended.put(trial.number(), trial);
            requireNonNull(results)
                .saveTrials(() -> ended.values().stream().map(Trials::toApi).toList(), display);
          }

          @Override
          public void onLog(String line) {
            display.log(prefix, line);
          }

          @Override
          public void onRoundLine(int round, int total, Supplier<RoundLine> line) {
            display.log(prefix, round, total, line);
          }

          @Override
          public void onRound(int round, int total, List<MetricValue> metrics) {
            kubeflow.onRound(round, total, metrics);
          }
        };
    JobSpec spec = job.toSpec(DataArgument::toString).build();
    var training =
        new NodeTraining(
            TrainingSpecs.of(spec, job.readBaseModel()),
            TrainingSpecs.datasetsOf(spec),
            new FileDatasets(this::reader),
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
              .onTrackerListening(port -> display.say(prefix + "the tracker is on port " + port)),
          failure -> NodeFailure.of(failure).message());
    } catch (OutOfMemoryError e) {
      throw CommandException.failure(NodeFailure.of(e).message());
    } finally {
      display.finish();
    }
  }

  private DataReader reader(String dataset) {
    return job.reading().reader(DataArgument.named(dataset, job.dataFiles())).threads(threads);
  }
}
