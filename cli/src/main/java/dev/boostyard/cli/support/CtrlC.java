package dev.boostyard.cli.support;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C and SIGTERM into an interrupt, so that a command can clean up and choose its exit
 * code.
 */
public final class CtrlC {
  private static final Duration CLEANUP_PATIENCE = Duration.ofSeconds(20);

  private CtrlC() {}

  public static int interrupting(Callable<Integer> command) {
    return interrupting(Duration.ZERO, command);
  }

  /** For a command that needs {@code extraTime} to stop. */
  public static int interrupting(Duration extraTime, Callable<Integer> command) {
    long patience = CLEANUP_PATIENCE.plus(extraTime).toSeconds();
    Thread worker = Thread.currentThread();
    var exitCode = new CompletableFuture<Integer>();
    Runnable onShutdown =
        () -> {
          worker.interrupt();
          Runtime.getRuntime()
              .halt(exitCode.completeOnTimeout(Failures.FAILED, patience, TimeUnit.SECONDS).join());
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onShutdown));
    try {
      exitCode.complete(command.call());
    } catch (Exception e) {
      exitCode.complete(Failures.report(e));
    } finally {
      exitCode.complete(Failures.FAILED);
    }
    return exitCode.join();
  }
}
