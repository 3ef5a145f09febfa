package dev.boostyard.cli.serve;

import dev.boostyard.agent.JavaCommand;
import dev.boostyard.cli.Boostyard;
import dev.boostyard.sdk.Settings;
import java.util.ArrayList;
import java.util.List;

/** Starts other {@code boostyard} commands in the background. */
final class ChildProcesses {
  /** A terminal sends Ctrl-C to children too, but the parent needs them to stop in good order. */
  private static final List<String> IGNORING_CTRL_C =
      List.of("sh", "-c", "trap '' INT; exec \"$@\"", "sh");

  private ChildProcesses() {}

  /** A command that finds its service in the home, whatever this process was told. */
  static ProcessBuilder local(List<String> jvmFlags, List<String> arguments) {
    List<String> command = new ArrayList<>(IGNORING_CTRL_C);
    List<String> flags = new ArrayList<>(jvmFlags);
    flags.add("-XX:+ExitOnOutOfMemoryError"); // Or it would stay up with some threads dead.
    flags.addAll(JavaCommand.startupCache(arguments.getFirst()));
    command.addAll(JavaCommand.of(flags, Boostyard.class, arguments));
    var process = new ProcessBuilder(command);
    process.environment().keySet().removeAll(List.of("BOOSTYARD_URL", "BOOSTYARD_TOKEN"));
    // Or it might call a service that is running in another default home.
    process.environment().put("BOOSTYARD_HOME", Settings.fromEnvironment().home().toString());
    return process;
  }
}
