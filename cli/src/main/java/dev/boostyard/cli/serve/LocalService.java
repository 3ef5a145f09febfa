package dev.boostyard.cli.serve;

import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.sdk.ApiException;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.BoostyardException;
import dev.boostyard.sdk.Settings;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The service in the home, for the length of one command: found running, or else started. */
public final class LocalService implements AutoCloseable {
  private static final Duration LONGEST_START = Duration.ofMinutes(3);
  private static final Duration POLL = Duration.ofMillis(50);
  private static final int LOG_LINES_QUOTED = 15;

  private final Settings settings;
  private final HomeLocks locks;
  private final FileLock use;
  private @Nullable Process started;

  public LocalService(Settings settings) throws IOException {
    this.settings = settings;
    locks = new HomeLocks(settings.home());
    use = locks.use();
  }

  /** Checks that cost less than starting a service does. */
  public interface Preflight {
    void run() throws IOException;
  }

  /** Returns once a service answers. */
  public void require(
      BoostyardClient client,
      int slots,
      List<String> jvmFlags,
      Preflight preflight,
      Display display)
      throws IOException, InterruptedException {
    try (FileLock _ = locks.becomeStarter()) {
      if (answers(client)) {
        return;
      }
      preflight.run();
      display.say("starting a local service in " + settings.home() + " for this command");
      Path log = settings.home().resolve("service.log");
      List<String> serve =
          List.of("serve", "--port=0", "--grpc-port=0", "--slots=" + slots, "--temporary");
      started =
          ChildProcesses.local(jvmFlags, serve)
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      awaitStart(started, client, log);
    }
  }

  private void awaitStart(Process service, BoostyardClient client, Path log)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + LONGEST_START.toNanos();
    while (!answers(client)) {
      if (service.waitFor(POLL) || System.nanoTime() - deadline > 0) {
        service.destroy();
        List<String> lines = Files.readAllLines(log);
        throw CommandException.failure(
            "the local service did not start; %s ends with:\n%s"
                .formatted(
                    log,
                    String.join(
                        "\n",
                        lines.subList(
                            Math.max(0, lines.size() - LOG_LINES_QUOTED), lines.size()))));
      }
    }
  }

  /** After a crash the home may name a port that is closed, or that another program now has. */
  private boolean answers(BoostyardClient client) {
    try {
      return settings.url().isPresent() && client.info().grpcPort() > 0;
    } catch (BoostyardException e) {
      if (e instanceof ApiException.AccessDenied && System.getenv("BOOSTYARD_TOKEN") != null) {
        throw e;
      }
      return false;
    }
  }

  /** Waits for a service that this command started to end, unless another command now uses it. */
  @Override
  public void close() throws IOException, InterruptedException {
    try (locks) {
      Thread.interrupted();
      if (use.isValid()) {
        use.release();
      }
      if (started != null && !started.waitFor(POLL.multipliedBy(4))) {
        locks.use().release();
      }
    }
  }
}
