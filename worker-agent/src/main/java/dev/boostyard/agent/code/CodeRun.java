package dev.boostyard.agent.code;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.JobCode;
import dev.boostyard.api.JobSpec;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.LogEntry.Level;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One node's code, from its environment to the files that it leaves. Closing deletes those. */
public final class CodeRun implements Closeable {
  /** What {@code run.py} is told. */
  record Call(@Nullable String function, Map<String, @Nullable Object> arguments) {}

  private static final Duration REPORT_POLL = Duration.ofMillis(100);

  /** Neither the end of the real working folder's path, nor XGBoost's /workspace/src/file.cc:12. */
  private static final Pattern WORKSPACE =
      Pattern.compile("(?<![\\w.-])/workspace(?![\\w-]|\\S*:\\d)");

  private final CodeRunner runner;
  private final Assignment assignment;
  private final JobCode code;
  private final CodeListener listener;
  private final Path folder;
  private final Mount workspace;
  private @Nullable Launcher launcher;
  private List<Mount> layers = List.of();
  private boolean isOverDisk;

  CodeRun(CodeRunner runner, Assignment assignment, Path folder, CodeListener listener)
      throws IOException {
    this.runner = runner;
    this.assignment = assignment;
    this.code =
        requireNonNull(ApiJson.mapper().readValue(assignment.getSpecJson(), JobSpec.class).code());
    this.listener = listener;
    this.folder = folder;
    workspace = Mount.writable(Files.createDirectory(folder.resolve("workspace")), "/workspace");
  }

  /** Makes the environment ready. */
  public void prepare() throws IOException, InterruptedException, CodeFailure {
    if (!runner.isolates()) {
      listener.line(Level.WARNING, runner.sandbox().warning());
    }
    launcher = new Launcher(runner.sandbox(), runner.settings(), folder, listener);
    var packages =
        new Packages(
            requireNonNull(code.packagesToInstall()),
            requireNonNull(code.pipIndexUrls()),
            assignment.getCodeByOperator());
    try {
      layers =
          new Environments(runner.cacheOf(assignment.getTeam()), launcher, listener)
              .prepare(packages, runner.hasGpus());
    } catch (CodeFailure e) {
      throw explained(e);
    }
  }

  /**
   * Runs the code to its end. An interrupt kills it, with all that it started.
   *
   * @param suggested variables that the job's own override
   * @param fixed variables that override the job's own
   * @param memoryBytes the most that all its processes may hold together
   */
  public void run(Map<String, String> suggested, Map<String, String> fixed, long memoryBytes)
      throws IOException, InterruptedException, CodeFailure {
    Launcher prepared = requireNonNull(launcher);
    Mount source = Mount.readOnly(prepared.newFolder("source"), "/boostyard/source");
    Mount reportFile = Mount.writable(folder.resolve("reports"), "/boostyard/reports");
    Map<String, String> variables = new HashMap<>(suggested);
    variables.put("VIRTUAL_ENV", runner.sandbox().pathOf(layers.getFirst()));
    variables.put("PATH", searchPath(prepared.python()));
    variables.putAll(requireNonNull(code.env()));
    variables.putAll(fixed);
    variables.put("BOOSTYARD_REPORTS", runner.sandbox().pathOf(reportFile));
    List<Mount> mounts = new ArrayList<>(layers);
    mounts.addAll(List.of(source, reportFile));
    var task =
        new Launcher.Task(
            command(prepared, source),
            variables,
            workspace,
            mounts,
            List.of(),
            assignment.getGpus() > 0);

    try (var reports = new Reports(reportFile.source(), listener);
        Supervised process = prepared.start(task);
        var watch = new LimitWatch(process, limits(process, memoryBytes))) {
      while (!process.endsWithin(REPORT_POLL)) {
        reports.readNew();
      }
      Supervised.Exit exit = process.await();
      reports.readNew();
      Optional<CodeFailure> excess = watch.finish();
      if (excess.isPresent()) {
        isOverDisk = excess.get().toNodeFailure().code() == ErrorCode.OUT_OF_DISK;
        throw excess.get();
      }
      if (exit.code() != 0) {
        throw explained(failure(exit, reports.failure()));
      }
    }
  }

  private List<Limit> limits(Supervised process, long memoryBytes) {
    return List.of(
        new MemoryLimit(memoryBytes, process.handle(), runner.isolates()),
        new DiskLimit(runner.settings().diskBytes(), process.handle(), folder));
  }

  /** None, if the code was ended for their size. */
  public WorkingFiles files() throws IOException {
    if (isOverDisk) {
      return new WorkingFiles(List.of(), List.of("no file is kept: together they are too large"));
    }
    return WorkingFiles.in(workspace.source(), AgentProtocol.MAX_ARTIFACTS);
  }

  private List<String> command(Launcher prepared, Mount source) throws IOException {
    if (code.command() != null) {
      return code.command();
    }
    Files.write(
        source.source().resolve("boostyard_job.py"), requireNonNull(code.source()).getBytes(UTF_8));
    Files.write(
        source.source().resolve("call.json"),
        ApiJson.mapper()
            .writeValueAsBytes(
                new Call(code.function(), requireNonNullElse(code.funcArgs(), Map.of()))));
    Sandbox sandbox = runner.sandbox();
    return List.of(
        sandbox.pathOf(layers.getFirst()) + "/bin/python",
        prepared.pathOfScript("run.py"),
        sandbox.pathOf(source));
  }

  private String searchPath(Python python) {
    List<String> folders = new ArrayList<>();
    layers.forEach(layer -> folders.add(runner.sandbox().pathOf(layer) + "/bin"));
    folders.add(String.valueOf(Path.of(python.executable()).getParent()));
    folders.add(System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
    return String.join(":", folders);
  }

  private CodeFailure failure(Supervised.Exit exit, Optional<Reports.Report> raised) {
    if (code.command() != null) {
      return CodeFailure.of(ErrorCode.COMMAND_FAILED, "the command", exit);
    }
    if (raised.isEmpty()) {
      return CodeFailure.of(ErrorCode.FUNCTION_FAILED, "the function's process", exit);
    }
    boolean lostPeer = raised.get().lostPeer() && assignment.getGangSize() > 1;
    return new CodeFailure(
        lostPeer ? ErrorCode.PEER_LOST : ErrorCode.FUNCTION_FAILED,
        requireNonNull(raised.get().failure()),
        exit.code());
  }

  private CodeFailure explained(CodeFailure failure) {
    String message = String.valueOf(failure.getMessage());
    if (!runner.isolates()) {
      return WORKSPACE.matcher(message).find()
          ? failure.withHint(runner.sandbox().workspaceHint())
          : failure;
    }
    return message.contains("No such file")
        ? failure.withHint(
            "Code is isolated: of the agent's files it sees only the system's, Python's, and those"
                + " shared with --code-path.")
        : failure;
  }

  @Override
  public void close() throws IOException {
    Folders.delete(folder);
  }
}
