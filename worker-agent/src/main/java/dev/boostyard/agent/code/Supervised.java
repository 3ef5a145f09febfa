package dev.boostyard.agent.code;

import com.google.common.collect.EvictingQueue;
import dev.boostyard.api.ApiJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A command under {@code supervise.py}. Once this is closed, all that it started is gone. */
final class Supervised implements AutoCloseable {
  /** What the supervisor is told to run. */
  record Launch(List<String> command, Map<String, String> variables, String folder) {}

  /** How a command ended. */
  record Exit(int code, String lastOutput) {}

  /** Bubblewrap ends its sandbox when the thread that started it does, and this one never will. */
  private static final Executor STARTER =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().daemon().name("code-starter").factory());

  private static final int LONGEST_LINE = 16_384;
  private static final int LINES_QUOTED = 12;
  private static final int LONGEST_QUOTED = 1000;
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Process process;
  private final Thread relay;
  private final Queue<String> lastLines = EvictingQueue.create(LINES_QUOTED);

  /** Rises before and after each read of the output, so it is odd during one. */
  private final AtomicLong reading = new AtomicLong();

  Supervised(
      List<String> supervisor,
      Map<String, String> ownVariables,
      Launch launch,
      CodeListener listener) {
    var builder = new ProcessBuilder(supervisor).redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().putAll(ownVariables);
    process = CompletableFuture.supplyAsync(() -> start(builder), STARTER).join();
    // A platform thread, since reading a process's output would block a virtual one's carrier.
    relay = Thread.ofPlatform().daemon().start(() -> relayOutput(listener));
    try {
      process.getOutputStream().write(ApiJson.mapper().writeValueAsBytes(launch));
      process.getOutputStream().write('\n');
      process.getOutputStream().flush();
    } catch (IOException _) {
      // It has ended already, and its output says why.
    }
  }

  private static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  boolean endsWithin(Duration time) throws InterruptedException {
    return process.waitFor(time);
  }

  /** Waits for the end, and for all output to be heard. */
  Exit await() throws InterruptedException {
    int code = process.waitFor();
    // Outside a sandbox, a process that has escaped may hold the output open.
    for (long before = reading.get(); !relay.join(PATIENCE); before = reading.get()) {
      if (before % 2 == 1 && before == reading.get()) {
        break;
      }
    }
    synchronized (lastLines) {
      return new Exit(code, String.join("\n", lastLines));
    }
  }

  private void relayOutput(CodeListener listener) {
    var lines =
        new Lines(
            LONGEST_LINE,
            line -> {
              listener.line(OutputLevels.of(line), line);
              synchronized (lastLines) {
                lastLines.add(
                    line.length() > LONGEST_QUOTED
                        ? line.substring(0, LONGEST_QUOTED) + "…"
                        : line);
              }
            });
    byte[] buffer = new byte[8192];
    try (InputStream output = process.getInputStream()) {
      for (int count = 0; count >= 0; lines.add(buffer, count)) {
        reading.incrementAndGet();
        count = output.read(buffer);
        reading.incrementAndGet();
      }
      lines.flush();
    } catch (IOException | InterruptedException _) {
      // The command is being stopped.
    }
  }

  @Override
  public void close() {
    stop();
    relay.interrupt();
  }

  /** Ends all its processes. Any thread may call this. */
  void stop() {
    try {
      process.getOutputStream().close();
    } catch (IOException _) {
      // It has ended already.
    }
    if (!endsSoon()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      if (!endsSoon()) {
        process.destroyForcibly().onExit().join();
      }
    }
  }

  /** Deaf to interrupts, which are what asks for the end. */
  private boolean endsSoon() {
    return process
        .onExit()
        .thenApply(_ -> true)
        .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }
}
