package dev.boostyard.cli.jobs;

import dev.boostyard.api.EvaluationSet;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobCode;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobKind;
import dev.boostyard.api.JobScoring;
import dev.boostyard.api.JobSpec;
import dev.boostyard.blobs.Sources;
import dev.boostyard.cli.data.DataArgument;
import dev.boostyard.cli.data.Inputs;
import dev.boostyard.cli.data.ReadFlags;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.sdk.BoostyardClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard submit}. */
@Command(
    description = {
      "Submit a YAML or JSON spec, and print the job's name.",
      "",
      "The fields are those of the REST API. Where it takes the id of a dataset or a model, the"
          + " spec may have a path from its own folder, and the file is uploaded.",
      ""
    })
public final class SubmitCommand implements Callable<Integer> {
  private static final Path STANDARD_INPUT = Path.of("-");

  @Parameters(
      paramLabel = "SPEC",
      description = "JSON if its name ends in .json, and otherwise YAML; - for standard input.")
  private Path file = STANDARD_INPUT;

  @Option(names = "--name", paramLabel = "NAME", description = "In place of the spec's.")
  private @Nullable String name;

  @Option(
      names = "--source",
      paramLabel = "FILE",
      description = "A Python file, whose text becomes the spec's code.source.")
  private @Nullable Path source;

  @Option(
      names = "--watch",
      description = "Show its progress, and exit with its outcome. Ctrl-C leaves it running.")
  private boolean watch;

  @Option(names = "--by-reference", description = Inputs.BY_REFERENCE_HELP)
  private boolean byReference;

  @Mixin private JsonFlag json = new JsonFlag();

  @ArgGroup(validate = false, heading = ReadFlags.HEADING)
  private ReadFlags reading = new ReadFlags();

  @Override
  public Integer call() throws IOException {
    JobSpec spec = withSource(read());
    BoostyardClient client = BoostyardClient.create();
    var inputs = new Inputs(client, reading.forUpload(), byReference, Display.standardError());
    Job job = inputs.submit(() -> withIds(spec, inputs));
    if (!json.isSet()) {
      System.out.println(job.name());
    } else if (!watch) {
      Listing.printJson(job);
    }
    if (watch) {
      JobWatcher.watchToItsOutcome(client, job.name(), json);
    }
    return 0;
  }

  private JobSpec read() throws IOException {
    boolean isPiped = file.equals(STANDARD_INPUT);
    if (!isPiped && (!Files.exists(file) || Files.isDirectory(file))) {
      throw CommandException.badUsage(file + ": no such file");
    }
    try (InputStream in = isPiped ? System.in : Files.newInputStream(file)) {
      byte[] content = in.readNBytes(SpecFile.MOST_BYTES + 1);
      JobSpec spec = SpecFile.parse(isPiped ? "standard input" : file.toString(), content);
      return name == null ? spec : spec.toBuilder().name(name).build();
    }
  }

  private JobSpec withSource(JobSpec spec) throws IOException {
    if (source == null) {
      return spec;
    }
    JobCode.Builder code = spec.code() == null ? JobCode.builder() : spec.code().toBuilder();
    try {
      String text = Files.readString(ReadFlags.existing(source));
      return spec.toBuilder().code(code.source(text).build()).build();
    } catch (CharacterCodingException _) {
      throw CommandException.badUsage(source + " is not UTF-8; save it so");
    }
  }

  private JobSpec withIds(JobSpec spec, Inputs inputs) {
    JobSpec.Builder sent = spec.toBuilder();
    String base = spec.continueFrom();
    if (base != null) {
      sent.continueFrom(inputs.model(base, this::beside));
    }
    JobScoring scoring = spec.scoring();
    if (scoring != null) {
      sent.scoring(
          scoring.toBuilder()
              .model(inputs.model(scoring.model(), this::beside))
              .dataset(datasetId(scoring.dataset(), inputs))
              .build());
    }
    JobData data = spec.data();
    if (data != null && spec.sites() == null) {
      JobData.Builder ids = data.toBuilder().train(datasetId(data.train(), inputs)).evals(null);
      for (EvaluationSet set : data.evals() == null ? List.<EvaluationSet>of() : data.evals()) {
        ids.eval(set.name(), datasetId(set.dataset(), inputs));
      }
      sent.data(ids.build());
    }
    return sent.build();
  }

  private String datasetId(String given, Inputs inputs) {
    if (Inputs.isId(given) || given.startsWith(JobKind.LOCAL_PREFIX)) {
      return given;
    }
    String place = Sources.isS3(given) ? given : beside(given).toString();
    return inputs.datasetId(new DataArgument(List.of(place)));
  }

  private Path beside(String path) {
    // An empty path would be the spec's whole folder.
    if (path.isBlank() || path.indexOf('\0') >= 0) {
      throw CommandException.badUsage("the spec has '" + path + "' for an id or a path");
    }
    return file.resolveSibling(path);
  }
}
