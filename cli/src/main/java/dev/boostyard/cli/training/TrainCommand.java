package dev.boostyard.cli.training;

import dev.boostyard.agent.JavaCommand;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.Resources;
import dev.boostyard.cli.data.DataArgument;
import dev.boostyard.cli.data.Inputs;
import dev.boostyard.cli.jobs.JobWatcher;
import dev.boostyard.cli.jobs.QueueFlags;
import dev.boostyard.cli.serve.LocalService;
import dev.boostyard.cli.serve.ServeCommand;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.CtrlC;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.TimeSpan;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.node.VectorModule;
import dev.boostyard.protocol.TrainingSpecs;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ModelFileFormat;
import dev.boostyard.sdk.ServiceUnreachableException;
import dev.boostyard.sdk.Settings;
import dev.boostyard.tabular.DataIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code boostyard train}. */
@Command(
    description = {
      "Train through the service: upload, submit, follow and download.",
      "",
      "The service is at BOOSTYARD_URL, or else the local one, which is started for the length of"
          + " the command if need be. Ctrl-C cancels the job. The exit code is 0 for a complete"
          + " job, 1 for a failed or cancelled one, and 2 for bad usage.",
      ""
    })
public final class TrainCommand implements Callable<Integer> {
  /** Up to this much data, starting the local service takes longer than reading the data. */
  private static final long SMALL_DATA_BYTES = 32 << 20;

  private static final int MOST_LOCAL_SLOTS = 64;

  @Mixin private JobFlags flags = new JobFlags();

  @Option(names = "--nodes", paramLabel = "N", description = "The size of the gang; 1 by default.")
  private int nodes = 1;

  @Option(
      names = {"--cpu", "--threads"},
      paramLabel = "N",
      description = "Cores per node. By default 1, or on a local service its share of the machine.")
  private @Nullable Integer cpu;

  @Option(names = "--memory", paramLabel = "AMOUNT", description = "Memory per node, such as 8Gi.")
  private @Nullable String memory;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The job's name; made up by default.")
  private @Nullable String name;

  @Option(names = "--tag", paramLabel = "KEY=VALUE", description = "A note to keep with the job.")
  private Map<String, String> tags = new LinkedHashMap<>();

  @Option(
      names = "--sites",
      paramLabel = "SITE",
      split = ",",
      description =
          "Train federated, at these sites in this order. DATA and --valid then name their"
              + " datasets.")
  private @Nullable List<String> sites;

  @Option(
      names = "--site-timeout",
      paramLabel = "TIME",
      converter = TimeSpan.class,
      description = "How long a site may be silent; 10m by default.")
  private @Nullable Duration siteTimeout;

  @Option(names = "--by-reference", description = Inputs.BY_REFERENCE_HELP)
  private boolean byReference;

  @Option(
      names = "--detach",
      description = "Only submit the job, and print its name; see 'boostyard jobs'.")
  private boolean detach;

  @Mixin private JsonFlag json = new JsonFlag();

  @ArgGroup(validate = false, heading = "%nQueueing and recovery:%n")
  private QueueFlags queue = new QueueFlags();

  private final Display display = Display.standardError();

  @Override
  public Integer call() {
    return CtrlC.interrupting(this::train);
  }

  private int train() throws IOException, InterruptedException {
    VectorModule.load();
    CommandException.requireAtLeastOne("--nodes", nodes);
    JobSpec draft = flags.toSpec(DataArgument::toString).build();
    boolean isSmall =
        sites == null && DataArgument.haveAtMost(SMALL_DATA_BYTES, flags.dataFiles(), byReference);
    Results results = detach ? null : flags.results();
    Settings settings = Settings.fromEnvironment();
    BoostyardClient client = BoostyardClient.create(settings);

    if (settings.namesService() || sites != null) {
      return run(client, results);
    }
    try (var local = new LocalService(settings)) {
      local.require(
          client,
          Math.max(ServeCommand.DEFAULT_SLOTS, Math.min(nodes, MOST_LOCAL_SLOTS)),
          isSmall ? JavaCommand.QUICK_START : List.of(),
          () -> check(draft, isSmall),
          display);
      if (cpu == null) {
        cpu = shareOfLocalCores(client);
      }
      return run(client, results);
    }
  }

  /** Finds a misspelt parameter or column before the user has waited for a service to start. */
  private void check(JobSpec draft, boolean isSmall) throws IOException {
    if (detach) {
      throw CommandException.badUsage(
          "--detach needs a service that stays; start 'boostyard serve'");
    }
    TrainingSpec spec = TrainingSpecs.of(draft, flags.readBaseModel());
    var _ = flags.reading().forUpload();
    if (isSmall) {
      DataIndex index = flags.reading().reader(flags.data()).scan();
      index.check(spec.schemaToRead(index.schema()));
    }
  }

  /** Asks for more than one core only where that cannot leave the job waiting for ever. */
  private int shareOfLocalCores(BoostyardClient client) {
    boolean isOnlyLocalAgent =
        client.listAgents().stream()
            .allMatch(agent -> agent.overcommitsCpu() || !agent.connected());
    return isOnlyLocalAgent ? Math.max(1, Runtime.getRuntime().availableProcessors() / nodes) : 1;
  }

  private int run(BoostyardClient client, @Nullable Results results) throws IOException {
    Job submitted = submit(client);
    int size = sites == null ? nodes : sites.size();
    display.say(
        "submitted job " + submitted.name() + " for " + size + (size == 1 ? " node" : " nodes"));
    if (results == null) {
      json.print(submitted, () -> System.out.println(submitted.name()));
      return 0;
    }
    Job job = follow(client, submitted.name());
    JobWatcher.requireComplete(job, json);
    Model model = Model.read(client.downloadModel(job.name(), ModelFileFormat.UBJSON));
    results.saveModel(model, display);
    results.saveMetrics(() -> client.getMetrics(job.name()));
    Results.showImportances(model, display);
    return 0;
  }

  private Job submit(BoostyardClient client) {
    var inputs = new Inputs(client, flags.reading().forUpload(), byReference, display);
    if (sites != null
        && (!flags.reading().checked().isEmpty() || flags.data().words().size() > 1)) {
      throw CommandException.badUsage(
          "with --sites, DATA is one name, and each site's agent has the flags for reading its"
              + " files");
    }
    Path baseModel = flags.baseModelFile();
    return inputs.submit(
        () ->
            queue
                .addTo(flags.toSpec(sites == null ? inputs::datasetId : DataArgument::toString))
                .name(name)
                .numNodes(sites != null && nodes == 1 ? null : Integer.valueOf(nodes))
                .sites(sites)
                .siteTimeoutSeconds(TimeSpan.seconds(siteTimeout))
                .resourcesPerNode(Resources.builder().cpu(cpu).memory(memory).build())
                .continueFrom(baseModel == null ? null : inputs.modelId(baseModel))
                .tags(tags)
                .build());
  }

  private Job follow(BoostyardClient client, String job) {
    try {
      return new JobWatcher(client, job, display).watch();
    } catch (CancellationException _) {
      Thread.interrupted();
      display.say("cancelling job " + job);
      return client.cancelJob(job);
    } catch (ServiceUnreachableException e) {
      display.say("job " + job + " goes on; 'boostyard jobs watch' follows it again");
      throw e;
    }
  }
}
