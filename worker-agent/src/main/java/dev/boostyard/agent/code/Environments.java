package dev.boostyard.agent.code;

import com.google.common.hash.Hashing;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.protocol.v1.LogEntry.Level;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Prepares a node's Python in layers, each a virtual environment that sees those below: the agent's
 * interpreter, what that lacks of the runtime's packages, and the job's own packages.
 */
final class Environments {
  /** What {@code install.py} is told. */
  record Order(
      String target,
      @Nullable String parent,
      List<String> sites,
      boolean hasPip,
      List<String> pipArguments) {}

  /** Spares each node of an agent without an index the wait for pip to give up. */
  private static final Map<Path, Instant> NOT_BEFORE = new ConcurrentHashMap<>();

  private static final Duration RETRY_PAUSE = Duration.ofMinutes(5);
  private static final int KEY_LENGTH = 24;

  private final EnvironmentCache cache;
  private final Launcher launcher;
  private final CodeListener listener;

  Environments(EnvironmentCache cache, Launcher launcher, CodeListener listener) {
    this.cache = cache;
    this.launcher = launcher;
    this.listener = listener;
  }

  /** Returns the layers, the topmost first. */
  List<Mount> prepare(Packages packages, boolean hasGpus)
      throws IOException, InterruptedException, CodeFailure {
    Mount runtime = runtime(hasGpus);
    List<Mount> layers =
        packages.requirements().isEmpty()
            ? List.of(runtime)
            : List.of(layer(runtime, packages), runtime);
    cache.deleteUnused();
    return layers;
  }

  /** Code that needs none of these packages can run without them. */
  private Mount runtime(boolean hasGpus) throws IOException, InterruptedException, CodeFailure {
    List<String> missing = launcher.python().missingRuntimePackages(hasGpus);
    if (!missing.isEmpty()) {
      Path folder = cache.folderOf(keyOf(null, Packages.of(missing)));
      try {
        if (Instant.now().isAfter(NOT_BEFORE.getOrDefault(folder, Instant.MIN))) {
          return layer(null, Packages.of(missing));
        }
      } catch (CodeFailure _) {
        NOT_BEFORE.put(folder, Instant.now().plus(RETRY_PAUSE));
      }
      listener.line(
          Level.WARNING,
          "going on without %s, which the agent's Python lacks and pip could not install"
              .formatted(String.join(", ", missing)));
    }
    return layer(null, Packages.of(List.of()));
  }

  private Mount layer(@Nullable Mount parent, Packages packages)
      throws IOException, InterruptedException, CodeFailure {
    String key = keyOf(parent, packages);
    Mount layer = Mount.readOnly(cache.folderOf(key), "/boostyard/environments/" + key);
    if (cache.require(key, () -> install(layer, parent, packages)) && parent != null) {
      listener.line(
          Level.INFO,
          "using the cached environment with " + String.join(", ", packages.requirements()));
    }
    return layer;
  }

  private String keyOf(@Nullable Mount parent, Packages packages) throws IOException {
    Python python = launcher.python();
    List<Object> identity =
        List.of(
            parent == null ? "" : parent.target().toString(),
            python.executable(),
            python.version(),
            python.sites(),
            launcher.sandbox().isolates(),
            packages.pipArguments(),
            packages.stampOfPaths(),
            Launcher.script("install.py"),
            Launcher.script("_reporting.py"));
    return Hashing.sha256()
        .hashBytes(ApiJson.mapper().writeValueAsBytes(identity))
        .toString()
        .substring(0, KEY_LENGTH);
  }

  private void install(Mount layer, @Nullable Mount parent, Packages packages)
      throws IOException, InterruptedException, CodeFailure {
    Sandbox sandbox = launcher.sandbox();
    Python python = launcher.python();
    if (!packages.requirements().isEmpty()) {
      listener.line(Level.INFO, "installing " + String.join(", ", packages.requirements()));
    }
    var order =
        new Order(
            sandbox.pathOf(layer),
            parent == null ? null : sandbox.pathOf(parent),
            python.sites(),
            python.modules().contains("pip"),
            packages.pipArguments());
    Mount downloads = Mount.writable(cache.downloads(), "/boostyard/downloads");
    List<Mount> mounts = new ArrayList<>(Inheritance.pipSettings());
    mounts.addAll(List.of(layer.asWritable(), downloads));
    if (parent != null) {
      mounts.add(parent);
    }
    Map<String, String> variables = Inheritance.pipVariables();
    List<Path> visible = Inheritance.filesNamedBy(variables);
    if (packages.mayReadPaths()) {
      visible.addAll(packages.paths());
    }
    variables.putAll(
        Map.of(
            "PIP_CACHE_DIR",
            sandbox.pathOf(downloads),
            "PIP_USER",
            "false",
            "PIP_ROOT_USER_ACTION",
            "ignore"));
    var task =
        new Launcher.Task(
            List.of(
                python.executable(),
                "-I",
                launcher.pathOfScript("install.py"),
                launcher.handOver("order.json", order)),
            variables,
            Mount.writable(launcher.newFolder("install"), "/workspace"),
            mounts,
            visible,
            false);
    try (Supervised installer = launcher.start(task)) {
      Supervised.Exit exit = installer.await();
      if (exit.code() != 0) {
        throw CodeFailure.of(ErrorCode.INSTALL_FAILED, "the installation of packages", exit);
      }
    }
  }
}
