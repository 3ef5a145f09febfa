package dev.boostyard.cli.serve;

import dev.boostyard.agent.JavaCommand;
import dev.boostyard.cli.agents.AgentCommand;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The agent of {@code serve}: a process of its own, replaced if it dies, and ended with this one.
 */
final class LocalAgent {
  private static final Duration RESTART_PAUSE = Duration.ofSeconds(2);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

  private final ProcessBuilder command;
  private @Nullable Process process;
  private boolean stopping;

  /** {@code bound} is where the service listens, and so where remote agents can reach this one. */
  LocalAgent(int slots, InetAddress bound, String tlsCertificate) {
    String address = bound.isAnyLocalAddress() ? AgentCommand.hostName() : bound.getHostAddress();
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "agent",
                "--name=local",
                "--slots=" + slots,
                "--address=" + address,
                "--bind=" + bound.getHostAddress(),
                "--drain-timeout=0",
                "--overcommit-cpu",
                "--until-input-ends"));
    if (bound.isLoopbackAddress()) {
      arguments.add("--allow-code");
    }
    command =
        ChildProcesses.local(JavaCommand.QUICK_START, arguments)
            .redirectOutput(Redirect.INHERIT)
            .redirectError(Redirect.INHERIT);
    command.environment().remove("BOOSTYARD_DB_URL");
    if (!tlsCertificate.isEmpty()) {
      command.environment().put("BOOSTYARD_CA_CERTIFICATE", tlsCertificate);
    }
  }

  /** Does nothing if the agent has been started. */
  synchronized void start() throws IOException {
    if (process == null) {
      process = command.start();
      Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
      Process first = process;
      Thread.ofPlatform().daemon().name("local-agent").start(() -> supervise(first));
    }
  }

  private void supervise(Process first) {
    try {
      for (Process current = first; current != null; current = restart(current)) {
        current.waitFor();
        Thread.sleep(RESTART_PAUSE);
      }
    } catch (IOException | InterruptedException e) {
      System.err.println("boostyard: cannot restart the local agent: " + e);
    }
  }

  private synchronized @Nullable Process restart(Process ended) throws IOException {
    if (stopping) {
      return null;
    }
    System.err.println("the local agent ended with code " + ended.exitValue() + "; restarting it");
    process = command.start();
    return process;
  }

  /** Returns once the agent has ended. */
  synchronized void stop() {
    stopping = true;
    if (process != null) {
      process.destroy();
      try {
        process.waitFor(STOP_PATIENCE);
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
      process.destroyForcibly();
    }
  }
}
