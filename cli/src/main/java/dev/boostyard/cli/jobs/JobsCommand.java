package dev.boostyard.cli.jobs;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.LogLine;
import dev.boostyard.api.Relay;
import dev.boostyard.api.ResumeRequest;
import dev.boostyard.api.Step;
import dev.boostyard.api.TerminalText;
import dev.boostyard.api.Trial;
import dev.boostyard.cli.models.ModelFileFlag;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.cli.support.WholeFiles;
import dev.boostyard.sdk.BoostyardClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard jobs}. The static ones are also commands of their own. */
@Command(
    description = "See and steer your team's jobs.",
    subcommands = {ArtifactsCommand.class, PartsCommand.class})
public final class JobsCommand {
  private static Listing<Job> jobTable() {
    return new Listing<Job>()
        .column("NAME", Job::name)
        .column("STATUS", Job::status)
        .column("ROUND", JobsCommand::progressOf)
        .column(
            "NODES",
            job ->
                job.relay() == null ? Integer.valueOf(job.steps().size()) : job.spec().numNodes())
        .column("ATTEMPT", Job::attempt)
        .column("PRIORITY", job -> job.spec().priority())
        .column("CREATED", Job::createdAt)
        .column("NOTE", job -> job.error() == null ? job.reason() : job.error().message());
  }

  /** A search has no rounds until it trains its winner, and a job that scores has none at all. */
  private static String progressOf(Job job) {
    if (job.trials() != null && job.progress().round() == 0) {
      return "trial "
          + job.trials().ended()
          + (job.trials().total() > 0 ? "/" + job.trials().total() : "");
    }
    return (job.scored() == null ? "" : "part ")
        + job.progress().round()
        + "/"
        + job.progress().total();
  }

  /** A finished search shows its winner's parameters, which would leave nothing to search. */
  private static JobSpec specOf(Job job) {
    return job.trials() == null
        ? job.spec()
        : job.spec().toBuilder().params(job.submittedParams()).build();
  }

  @Command(name = "list", description = "List jobs, newest first.")
  void list(
      @Option(names = "--status", paramLabel = "STATUS", description = "Such as Running or Failed.")
          @Nullable JobStatus status,
      @Option(names = "--limit", paramLabel = "N", description = "Only the newest N.")
          @Nullable Integer limit,
      @Mixin JsonFlag json) {
    BoostyardClient client = BoostyardClient.create();
    long most =
        limit == null ? Long.MAX_VALUE : CommandException.requireAtLeastOne("--limit", limit);
    Stream<Job> jobs = status == null ? client.streamJobs() : client.streamJobs(status);
    jobTable().print(jobs.limit(most).toList(), json.isSet());
  }

  @Command(name = "show", description = "Show a job, its nodes and what has happened to it.")
  void show(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--spec", description = "Print only its spec, as JSON that 'submit' takes.")
          boolean spec,
      @Mixin JsonFlag json) {
    BoostyardClient client = BoostyardClient.create();
    Job job = client.getJob(name);
    if (spec || json.isSet()) {
      Listing.printJson(spec ? specOf(job) : job);
      return;
    }
    jobTable().print(List.of(job), System.out);
    System.out.println();
    new Listing<Step>()
        .column("STEP", Step::name)
        .column("STATUS", Step::status)
        .column("PHASE", Step::phase)
        .column("AGENT", Step::agent)
        .column("DEVICE", Step::device)
        .print(job.steps(), System.out);
    System.out.println();
    Relay relay = job.relay();
    if (relay != null) {
      new Listing<Relay>()
          .column("RELAY", Relay::address)
          .column("JOINED", each -> String.join(",", each.joined()))
          .column("AWAITED", each -> String.join(",", each.awaited()))
          .print(List.of(relay), System.out);
      System.out.println();
    }
    eventTable().print(client.listEvents(name), System.out);
  }

  private static Listing<JobEvent> eventTable() {
    return new Listing<JobEvent>()
        .column("TIME", JobEvent::time)
        .column("ATTEMPT", JobEvent::attempt)
        .column("EVENT", JobEvent::reason)
        .column("STEP", JobEvent::step)
        .column("MESSAGE", JobEvent::message);
  }

  @Command(name = "events", description = "List what has happened to a job.")
  void events(@Parameters(paramLabel = "NAME") String name, @Mixin JsonFlag json) {
    eventTable().print(BoostyardClient.create().listEvents(name), json.isSet());
  }

  @Command(name = "metrics", description = "Show a job's metrics after each round.")
  void metrics(@Parameters(paramLabel = "NAME") String name, @Mixin JsonFlag json) {
    var metrics = BoostyardClient.create().getMetrics(name);
    json.print(metrics, () -> MetricsTable.print(metrics, System.out));
  }

  @Command(name = "trials", description = "List the trials of a search, and name the best.")
  void trials(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--out", paramLabel = "FILE", description = "Also save them as CSV.")
          @Nullable Path file,
      @Mixin JsonFlag json)
      throws IOException {
    List<Trial> trials = BoostyardClient.create().results().trials(name);
    if (file != null) {
      WholeFiles.requireWritable("--out", file);
      TrialsTable.save(trials, file);
    }
    json.print(
        trials,
        () -> {
          TrialsTable.print(trials, System.out);
          TrialsTable.describeBest(trials).forEach(Display.standardError()::say);
        });
  }

  @Command(name = "out-of-fold", description = "Save a complete job's out-of-fold predictions.")
  void outOfFold(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--out",
              paramLabel = "FILE",
              defaultValue = "out-of-fold.csv",
              description = "out-of-fold.csv by default.")
          Path file) {
    WholeFiles.requireWritable("--out", file);
    BoostyardClient.create().results().downloadOutOfFold(name, file);
    Display.standardError().say("saved " + file);
  }

  @Command(name = "logs", description = "Print a job's log.")
  static void logs(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--step", paramLabel = "STEP", description = "Only this one, such as node-0.")
          @Nullable String step,
      @Option(
              names = {"-f", "--follow"},
              description = "Go on until the job has ended.")
          boolean follow,
      @Option(names = "--json", description = "Print each line as JSON, with its number and time.")
          boolean json) {
    Consumer<LogLine> print =
        line -> {
          if (json) {
            Listing.printJson(line);
          } else {
            System.out.println(
                TerminalText.safe((step == null ? "[" + line.step() + "] " : "") + line.text()));
          }
          if (System.out.checkError()) {
            throw CommandException.outputClosed();
          }
        };
    if (follow) {
      BoostyardClient.create().followLogs(name, step, 0, print);
    } else {
      BoostyardClient.create().readLogs(name, step, 0, print);
    }
  }

  @Command(
      name = "watch",
      description = "Show a job's progress, and exit with its outcome. Ctrl-C leaves it running.")
  static void watch(@Parameters(paramLabel = "NAME") String name, @Mixin JsonFlag json) {
    JobWatcher.watchToItsOutcome(BoostyardClient.create(), name, json);
  }

  @Command(name = "download", description = "Save the model of a complete job.")
  void download(@Parameters(paramLabel = "NAME") String name, @Mixin ModelFileFlag out) {
    out.save(file -> BoostyardClient.create().downloadModel(name, file));
  }

  @Command(name = "suspend", description = "Free a job's nodes, and keep its rounds so far.")
  static void suspend(@Parameters(paramLabel = "NAME") String name, @Mixin JsonFlag json) {
    tellStatus(BoostyardClient.create().suspendJob(name), json);
  }

  @Command(name = "resume", description = "Queue a suspended job again.")
  static void resume(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--nodes", paramLabel = "N", description = "Another size for its gang.")
          @Nullable Integer nodes,
      @Option(names = "--min-nodes", paramLabel = "N", description = QueueFlags.MIN_NODES_HELP)
          @Nullable Integer minNodes,
      @Mixin JsonFlag json) {
    tellStatus(BoostyardClient.create().resumeJob(name, ResumeRequest.of(nodes, minNodes)), json);
  }

  @Command(name = "cancel", description = "Stop a job for good.")
  static void cancel(@Parameters(paramLabel = "NAME") String name, @Mixin JsonFlag json) {
    tellStatus(BoostyardClient.create().cancelJob(name), json);
  }

  @Command(name = "delete", description = "Stop jobs and delete them. Their models stay.")
  void delete(@Parameters(arity = "1..*", paramLabel = "NAME") List<String> names) {
    Listing.deleteEach("job", names, BoostyardClient.create()::deleteJob);
  }

  private static void tellStatus(Job job, JsonFlag json) {
    String status = "job " + job.name() + " is " + Listing.text(job.status());
    json.print(job, () -> Display.standardError().say(status));
  }
}
