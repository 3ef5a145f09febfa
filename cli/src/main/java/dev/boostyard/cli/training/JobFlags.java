package dev.boostyard.cli.training;

import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.cli.data.ColumnFlags;
import dev.boostyard.cli.data.DataArgument;
import dev.boostyard.cli.data.ReadFlags;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.WholeFiles;
import dev.boostyard.engine.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What to train: the flags that {@code train} and {@code node} share. */
final class JobFlags {
  @Parameters(
      arity = "1..*",
      paramLabel = "DATA",
      description = "The training data: " + DataArgument.FORMS)
  private List<String> data = new ArrayList<>();

  @Option(
      names = "--valid",
      paramLabel = "FILE",
      description = "Data to report metrics on, as the set 'valid'. More become valid_2, ...")
  private List<String> validationFiles = new ArrayList<>();

  @Option(
      names = {"-p", "--param"},
      paramLabel = "KEY=VALUE",
      description = "An XGBoost parameter, such as max_depth=8 or eval_metric=logloss,auc.")
  private List<String> parameters = new ArrayList<>();

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Boosting rounds; 100 by default. In a search, the most of a trial; 5000.")
  private @Nullable Integer rounds;

  @Option(
      names = "--early-stopping-rounds",
      paramLabel = "N",
      description = "Stop when the last metric of the last set has not improved for N rounds.")
  private @Nullable Integer earlyStoppingRounds;

  @Option(names = "--keep-all-rounds", description = "Keep the rounds after the best one.")
  private @Nullable Boolean keepAllRounds;

  @Option(
      names = "--continue-from",
      paramLabel = "MODEL",
      description = "A model file to add to, or for train a stored model such as churn@3.")
  private @Nullable String baseModel;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "The model to write: .json, or .ubj for UBJSON. model.json by default.")
  private Path out = Path.of("model.json");

  @Option(names = "--metrics", paramLabel = "FILE", description = "Save all metrics as JSON.")
  private @Nullable Path metricsFile;

  @ArgGroup(validate = false, heading = "%nColumns:%n")
  private ColumnFlags columns = new ColumnFlags();

  @ArgGroup(validate = false, heading = TuningFlags.HEADING)
  private TuningFlags tuning = new TuningFlags();

  @ArgGroup(validate = false, heading = ReadFlags.HEADING)
  private ReadFlags reading = new ReadFlags();

  DataArgument data() {
    return new DataArgument(data);
  }

  ReadFlags reading() {
    return reading;
  }

  /** The training data, then the validation data. */
  List<DataArgument> dataFiles() {
    List<DataArgument> files = new ArrayList<>(List.of(data()));
    validationFiles.forEach(file -> files.add(new DataArgument(List.of(file))));
    return files;
  }

  /** A file or, for {@code train}, a stored model. */
  @Nullable String baseModel() {
    return baseModel;
  }

  @Nullable Model readBaseModel() throws IOException {
    return baseModel == null ? null : Model.read(ReadFlags.existing(Path.of(baseModel)));
  }

  /** Checks now that the results can be saved, rather than after hours of training. */
  Results results() throws IOException {
    Map<Path, String> flagsByFile = new HashMap<>();
    claim("--out", out, flagsByFile);
    claim("--metrics", metricsFile, flagsByFile);
    claim("--out-of-fold", tuning.outOfFoldFile, flagsByFile);
    claim("--trials-out", tuning.trialsFile, flagsByFile);
    return new Results(out, metricsFile, tuning.outOfFoldFile, tuning.trialsFile);
  }

  private void claim(String flag, @Nullable Path file, Map<Path, String> flagsByFile)
      throws IOException {
    if (file == null) {
      return;
    }
    WholeFiles.requireWritable(flag, file);
    for (DataArgument input : dataFiles()) {
      input.requireNotOverwritten(flag, file);
    }
    String other = flagsByFile.put(file.toAbsolutePath().normalize(), flag);
    if (other != null) {
      throw CommandException.badUsage(flag + " and " + other + " are both " + file);
    }
  }

  /** The job, in which {@code datasetOf} gives each file its dataset's id. */
  JobSpec.Builder toSpec(Function<DataArgument, String> datasetOf) {
    List<DataArgument> files = dataFiles();
    JobData.Builder job = tuning.addTo(columns.toData()).train(datasetOf.apply(files.getFirst()));
    for (int i = 1; i < files.size(); i++) {
      job.eval(i == 1 ? "valid" : "valid_" + i, datasetOf.apply(files.get(i)));
    }
    return JobSpec.builder()
        .data(job.build())
        .params(parameterMap())
        .numBoostRound(rounds)
        .earlyStoppingRounds(earlyStoppingRounds)
        .keepAllRounds(keepAllRounds)
        .search(tuning.search());
  }

  /** A later value replaces an earlier one, but eval_metric adds up, as it does in XGBoost. */
  private Map<String, Object> parameterMap() {
    Map<String, Object> map = new LinkedHashMap<>();
    for (String parameter : parameters) {
      int equals = parameter.indexOf('=');
      if (equals < 1) {
        throw CommandException.badUsage(
            "-p " + parameter + " is not KEY=VALUE; write it like -p max_depth=8");
      }
      String key = parameter.substring(0, equals).strip();
      map.merge(
          key,
          parameter.substring(equals + 1),
          (earlier, later) -> key.equals("eval_metric") ? earlier + "," + later : later);
    }
    return map;
  }
}
