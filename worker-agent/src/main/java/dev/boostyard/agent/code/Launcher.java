package dev.boostyard.agent.code;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.ApiJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Starts one node's commands, each in a sandbox of its own that has Python and our scripts. */
final class Launcher {
  private static final List<String> SCRIPTS =
      List.of("probe.py", "supervise.py", "install.py", "run.py", "_reporting.py");

  /**
   * A command, with what it needs beyond that.
   *
   * @param folder the one it runs in, which it can write to
   * @param visible files of this machine that it can read at their own paths
   */
  record Task(
      List<String> command,
      Map<String, String> variables,
      Mount folder,
      List<Mount> mounts,
      List<Path> visible,
      boolean usesGpus) {}

  private final Sandbox sandbox;
  private final CodeSettings settings;
  private final Path nodeFolder;
  private final Mount scripts;
  private final Python python;
  private final CodeListener listener;

  Launcher(Sandbox sandbox, CodeSettings settings, Path nodeFolder, CodeListener listener)
      throws IOException, InterruptedException, CodeFailure {
    this.sandbox = sandbox;
    this.settings = settings;
    this.nodeFolder = nodeFolder;
    this.listener = listener;
    scripts = Mount.readOnly(newFolder("scripts"), "/boostyard/scripts");
    for (String name : SCRIPTS) {
      Files.write(scripts.source().resolve(name), script(name));
    }
    python = Python.describe(settings.python(), scripts.source().resolve("probe.py"));
  }

  static byte[] script(String name) {
    try (InputStream bytes = requireNonNull(Launcher.class.getResourceAsStream(name), name)) {
      return bytes.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Python python() {
    return python;
  }

  Sandbox sandbox() {
    return sandbox;
  }

  Path newFolder(String purpose) throws IOException {
    return Files.createTempDirectory(nodeFolder, purpose);
  }

  String pathOfScript(String name) {
    return sandbox.pathOf(scripts) + "/" + name;
  }

  /** Puts a value where commands can read it as JSON, and says where that is. */
  String handOver(String name, Object value) throws IOException {
    Files.write(scripts.source().resolve(name), ApiJson.mapper().writeValueAsBytes(value));
    return pathOfScript(name);
  }

  Supervised start(Task task) throws IOException {
    Map<String, String> inherited = Inheritance.variables();
    List<Mount> mounts = new ArrayList<>(List.of(scripts, task.folder()));
    if (sandbox.isolates()) {
      // On disk, since a tmpfs would be memory that nobody has reserved.
      mounts.add(Mount.writable(newFolder("tmp"), "/tmp"));
      inherited.put("HOME", "/tmp");
    }
    mounts.addAll(task.mounts());
    List<Path> visible = new ArrayList<>(task.visible());
    visible.addAll(settings.shared());
    visible.addAll(Inheritance.filesNamedBy(inherited));
    python.roots().forEach(root -> visible.add(Path.of(root)));

    Map<String, String> variables = new HashMap<>(inherited);
    variables.put("PYTHONUNBUFFERED", "1");
    variables.put("PYTHONUTF8", "1");
    variables.putAll(task.variables());
    List<String> supervisor =
        List.of(python.executable(), "-I", "-S", pathOfScript("supervise.py"));
    return new Supervised(
        sandbox.confine(supervisor, mounts, visible, task.usesGpus()),
        inherited,
        new Supervised.Launch(task.command(), variables, sandbox.pathOf(task.folder())),
        listener);
  }
}
