package dev.boostyard.agent.code;

import dev.boostyard.protocol.v1.Assignment;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/** An agent's means of running users' code. */
public final class CodeRunner {
  private final CodeSettings settings;
  private final Sandbox sandbox;
  private final boolean hasGpus;
  private final Path nodes;

  /** Logs whether code will be isolated, and deletes what a crash of this agent left behind. */
  public CodeRunner(CodeSettings settings, String agent, boolean hasGpus, Consumer<String> log)
      throws IOException {
    this.settings = settings;
    this.hasGpus = hasGpus;
    nodes =
        Folders.createPrivate(
            settings
                .folder()
                .resolve("nodes")
                .resolve("agent-" + URLEncoder.encode(agent, StandardCharsets.UTF_8)));
    sandbox = Sandbox.discover(settings.hidden());
    log.accept(
        sandbox.isolates()
            ? "code is isolated with bubblewrap"
            : sandbox.warning() + ". Only admins may run code here");
    for (Path left : Folders.open(nodes)) {
      // Another process of this name may be running, and about to have this one refused.
      String owner = left.getFileName().toString().replaceFirst("-.*", "");
      if (!owner.matches("\\d{1,9}")
          || ProcessHandle.of(Long.parseLong(owner))
              .filter(process -> !process.equals(ProcessHandle.current()))
              .isEmpty()) {
        Folders.delete(left);
      }
    }
  }

  public boolean isolates() {
    return sandbox.isolates();
  }

  public CodeRun open(Assignment assignment, CodeListener listener) throws IOException {
    Path folder =
        Files.createTempDirectory(
            Folders.createPrivate(nodes), ProcessHandle.current().pid() + "-");
    return new CodeRun(this, assignment, folder, listener);
  }

  CodeSettings settings() {
    return settings;
  }

  Sandbox sandbox() {
    return sandbox;
  }

  boolean hasGpus() {
    return hasGpus;
  }

  EnvironmentCache cacheOf(String team) throws IOException {
    return new EnvironmentCache(settings.folder().resolve("environments").resolve(team));
  }
}
