package dev.boostyard.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;

/** A command that has been started. Closing ends it and all that it started. */
public final class Running implements AutoCloseable {
  /** Only a hang takes this long, even on a crowded machine. */
  public static final Duration PATIENCE = Duration.ofMinutes(3);

  public static final String SERVICE_READY = "Boostyard is at";
  public static final String AGENT_READY = "joined the service";

  private static final Pattern STARTED = Pattern.compile("starting (.+) in process (\\d+)\\n");

  private final Process process;
  private final Path out;
  private final Path err;

  Running(Process process, Path out, Path err) {
    this.process = process;
    this.out = out;
    this.err = err;
  }

  public static void waitUntil(String what, Callable<Boolean> condition) {
    Awaitility.await(what)
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .until(condition);
  }

  /** An orphan that has ended counts as alive until it is reaped, which not every init does. */
  public static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** For an agent: the live process whose latest node is this step, such as {@code node-0}. */
  public Optional<ProcessHandle> node(String job, String step) {
    Map<Long, String> latest = new HashMap<>();
    STARTED
        .matcher(err())
        .results()
        .forEach(line -> latest.put(Long.valueOf(line.group(2)), line.group(1)));
    return process
        .children()
        .filter(child -> (step + " of job " + job).equals(latest.get(child.pid())))
        .findAny();
  }

  /** Empty once the process has ended. Java's own would stop after 4,096 bytes. */
  public static String commandLineOf(ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"))
          .replace('\0', ' ')
          .strip();
    } catch (IOException _) {
      return "";
    }
  }

  /** Standard output so far. */
  public String out() {
    return read(out);
  }

  /** Standard error so far. */
  public String err() {
    return read(err);
  }

  /** Waits until standard error holds some text. */
  public Running awaitErr(String text) {
    waitUntil("the output " + text, () -> !process.isAlive() || err().contains(text));
    if (!err().contains(text)) {
      throw new AssertionError("the command ended without saying '" + text + "':\n" + err());
    }
    return this;
  }

  public Outcome await() {
    return await(PATIENCE);
  }

  public Outcome await(Duration patience) {
    if (!endsWithin(patience)) {
      throw new AssertionError("the command hangs:\n" + err());
    }
    return new Outcome(process.exitValue(), out(), err());
  }

  /** As {@code kill -9} does, leaving the children to notice by themselves. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroy();
    if (!endsWithin(Duration.ofSeconds(30))) {
      kill();
    }
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private boolean endsWithin(Duration time) {
    try {
      return process.waitFor(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
