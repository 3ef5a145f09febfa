package dev.boostyard.cli.scoring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.BatchOptions;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobScoring;
import dev.boostyard.api.JobSpec;
import dev.boostyard.blobs.Sources;
import dev.boostyard.cli.data.DataArgument;
import dev.boostyard.cli.data.Inputs;
import dev.boostyard.cli.data.ReadFlags;
import dev.boostyard.cli.jobs.JobWatcher;
import dev.boostyard.cli.jobs.PartsCommand;
import dev.boostyard.cli.jobs.QueueFlags;
import dev.boostyard.cli.jobs.SubmissionFlags;
import dev.boostyard.cli.models.PredictionFlags;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.CtrlC;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.WholeFiles;
import dev.boostyard.sdk.BoostyardClient;
import java.io.IOException;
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

/** {@code boostyard score}. */
@Command(
    description = {
      "Score a dataset of any size as a job, into Parquet or CSV parts.",
      "",
      "Rows keep their order. The parts are saved in a folder here, or written by the agents to a"
          + " destination. Ctrl-C cancels the job.",
      ""
    })
public final class ScoreCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "MODEL",
      description = "A stored model, such as churn@champion or an id, or a file to import.")
  private String model = "";

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "DATA",
      description = "A dataset's id, or else " + DataArgument.FORMS)
  private List<String> data = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "FOLDER",
      description = "The new folder to save the parts in; scores by default.")
  private @Nullable Path out;

  @Option(
      names = "--destination",
      paramLabel = "FOLDER",
      description = "In place of --out: a new path or s3:// URI that the agents write to.")
  private @Nullable String destination;

  @Option(
      names = "--output-format",
      paramLabel = "FORMAT",
      description = "parquet or csv; parquet by default.")
  private @Nullable String format;

  @Option(
      names = "--rows-per-part",
      paramLabel = "N",
      description = "A million by default, or as many as keep the parts at 1000.")
  private @Nullable Long rowsPerPart;

  @Mixin private PredictionFlags predictions = new PredictionFlags();

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description = "How many share the parts; 1 by default.")
  private @Nullable Integer nodes;

  @Option(
      names = {"--cpu", "--threads"},
      paramLabel = "N",
      description = "Cores per node; 1 by default.")
  private @Nullable Integer cpu;

  @Mixin private SubmissionFlags submission = new SubmissionFlags();

  @ArgGroup(validate = false, heading = ReadFlags.HEADING)
  private ReadFlags reading = new ReadFlags();

  @ArgGroup(validate = false, heading = QueueFlags.HEADING)
  private QueueFlags queue = new QueueFlags();

  @Override
  public Integer call() {
    return CtrlC.interrupting(this::score);
  }

  private int score() throws IOException {
    Path folder = folderToSave();
    Display display = Display.standardError();
    BoostyardClient client = BoostyardClient.create();
    var inputs = new Inputs(client, reading.forUpload(), submission.byReference(), display);
    Job submitted =
        inputs.submit(
            () ->
                submission
                    .addTo(queue.addTo(JobSpec.builder()), cpu)
                    .numNodes(nodes)
                    .scoring(scoring(inputs))
                    .build());
    String version = requireNonNull(submitted.scored()).modelVersion();
    display.say(
        "submitted job %s to score with %s"
            .formatted(
                submitted.name(),
                requireNonNullElse(version, requireNonNull(submitted.spec().scoring()).model())));
    if (submission.detaches()) {
      submission.json().print(submitted, () -> System.out.println(submitted.name()));
      return 0;
    }

    Job job = new JobWatcher(client, submitted.name(), display).watchOrCancel();
    JobWatcher.requireComplete(job, submission.json());
    if (folder != null) {
      PartsCommand.save(client.results(), job.name(), folder);
    } else {
      display.say(
          "wrote %d rows to %s".formatted(requireNonNull(job.scored()).rows(), destination));
    }
    return 0;
  }

  /** Null if nothing is to be downloaded. */
  private @Nullable Path folderToSave() throws IOException {
    if (destination == null && !submission.detaches()) {
      Path folder = requireNonNullElse(out, Path.of("scores"));
      WholeFiles.requireNewFolder("--out", folder);
      return folder;
    }
    if (out != null) {
      throw CommandException.badUsage(
          "choose one of --out and " + (destination == null ? "--detach" : "--destination"));
    }
    return null;
  }

  private JobScoring scoring(Inputs inputs) {
    BatchOptions options = predictions.toOptions();
    return JobScoring.builder()
        .model(inputs.model(model, Path::of))
        .dataset(
            data.size() == 1 && Inputs.isId(data.getFirst())
                ? data.getFirst()
                : inputs.datasetId(new DataArgument(data)))
        .format(format)
        .destination(
            destination == null || Sources.isS3(destination)
                ? destination
                : Path.of(destination).toAbsolutePath().toString())
        .keep(options.keep())
        .margins(options.margins())
        .leafIndices(options.leafIndices())
        .contributions(options.contributions())
        .waiveBaseMargin(options.waiveBaseMargin())
        .refuseUnseen(options.refuseUnseen())
        .rounds(options.rounds())
        .rowsPerPart(rowsPerPart)
        .build();
  }
}
