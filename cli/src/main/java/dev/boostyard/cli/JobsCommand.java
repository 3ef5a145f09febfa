package dev.boostyard.cli;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.ResumeRequest;
import dev.boostyard.api.Step;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ModelFileFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard jobs}. */
@Command(description = "See and steer your team's jobs.")
final class JobsCommand {
  private static Listing<Job> jobTable() {
    return new Listing<Job>()
        .column("NAME", Job::name)
        .column("STATUS", Job::status)
        .column("ROUND", job -> job.progress().round() + "/" + job.progress().total())
        .column("NODES", job -> job.steps().size())
        .column("ATTEMPT", Job::attempt)
        .column("PRIORITY", job -> job.spec().priority())
        .column("CREATED", Job::createdAt)
        .column("NOTE", job -> job.error() == null ? job.reason() : job.error().message());
  }

  @Command(name = "list", description = "List jobs, newest first.")
  void list(
      @Option(names = "--status", paramLabel = "STATUS", description = "Such as Running or Failed.")
          @Nullable JobStatus status,
      @Option(names = "--json", description = Listing.JSON_HELP) boolean json) {
    BoostyardClient client = BoostyardClient.create();
    jobTable().print(status == null ? client.listJobs() : client.listJobs(status), json);
  }

  @Command(name = "show", description = "Show a job, its nodes and what has happened to it.")
  void show(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--json", description = Listing.JSON_HELP) boolean json) {
    BoostyardClient client = BoostyardClient.create();
    Job job = client.getJob(name);
    if (json) {
      Listing.printJson(job);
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
    new Listing<JobEvent>()
        .column("TIME", JobEvent::time)
        .column("ATTEMPT", JobEvent::attempt)
        .column("EVENT", JobEvent::reason)
        .column("STEP", JobEvent::step)
        .column("MESSAGE", JobEvent::message)
        .print(client.listEvents(name), System.out);
  }

  @Command(name = "logs", description = "Print a job's log.")
  void logs(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--step", paramLabel = "STEP", description = "Only this one, such as node-0.")
          @Nullable String step,
      @Option(
              names = {"-f", "--follow"},
              description = "Go on until the job has ended.")
          boolean follow) {
    BoostyardClient client = BoostyardClient.create();
    if (!follow) {
      System.out.print(
          Display.printable(step == null ? client.getLogs(name) : client.getLogs(name, step)));
      return;
    }
    client.getJob(name); // Following outlasts an outage, which would hide a wrong address.
    if (step == null) {
      client.followLogs(name, line -> printLine("[" + line.step() + "] " + line.text()));
    } else {
      client.followLogs(name, step, line -> printLine(line.text()));
    }
  }

  private static void printLine(String line) {
    System.out.println(Display.printable(line));
    if (System.out.checkError()) {
      throw CommandException.failure("the output was closed");
    }
  }

  @Command(
      name = "watch",
      description = "Show a job's progress, and exit with its outcome. Ctrl-C leaves it running.")
  void watch(@Parameters(paramLabel = "NAME") String name) {
    BoostyardClient client = BoostyardClient.create();
    var watcher = new JobWatcher(client, client.getJob(name).name(), Display.standardError());
    JobWatcher.requireComplete(watcher.watch());
  }

  @Command(name = "download", description = "Save the model of a complete job.")
  void download(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--out",
              paramLabel = "FILE",
              defaultValue = "model.json",
              description = "The model to write: .json, or .ubj for UBJSON. model.json by default.")
          Path out)
      throws IOException {
    var format = out.toString().endsWith(".json") ? ModelFileFormat.JSON : ModelFileFormat.UBJSON;
    Files.write(out, BoostyardClient.create().downloadModel(name, format));
    Display.standardError().say("saved " + out);
  }

  @Command(name = "suspend", description = "Free a job's nodes, and keep its rounds so far.")
  void suspend(@Parameters(paramLabel = "NAME") String name) {
    tellStatus(BoostyardClient.create().suspendJob(name));
  }

  @Command(name = "resume", description = "Queue a suspended job again.")
  void resume(
      @Parameters(paramLabel = "NAME") String name,
      @Option(names = "--nodes", paramLabel = "N", description = "Another size for its gang.")
          @Nullable Integer nodes,
      @Option(names = "--min-nodes", paramLabel = "N", description = QueueFlags.MIN_NODES_HELP)
          @Nullable Integer minNodes) {
    tellStatus(BoostyardClient.create().resumeJob(name, ResumeRequest.of(nodes, minNodes)));
  }

  @Command(name = "cancel", description = "Stop a job for good.")
  void cancel(@Parameters(paramLabel = "NAME") String name) {
    tellStatus(BoostyardClient.create().cancelJob(name));
  }

  @Command(name = "delete", description = "Stop a job and delete it. Its model stays.")
  void delete(@Parameters(paramLabel = "NAME") String name) {
    BoostyardClient.create().deleteJob(name);
    Display.standardError().say("job " + name + " is deleted");
  }

  private static void tellStatus(Job job) {
    Display.standardError().say("job " + job.name() + " is " + Listing.text(job.status()));
  }
}
