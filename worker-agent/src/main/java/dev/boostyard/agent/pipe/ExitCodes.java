package dev.boostyard.agent.pipe;

import java.util.Map;
import java.util.Set;

/** What the exit code of a node's process means. */
public final class ExitCodes {
  private static final int KILLED_BY_SIGNAL = 128;
  private static final int LAST_SIGNAL = 64;
  private static final Map<Integer, String> SIGNALS =
      Map.of(
          1, "SIGHUP",
          2, "SIGINT",
          6, "SIGABRT",
          9, "SIGKILL, which is also how the system ends a process when memory runs out",
          11, "SIGSEGV",
          15, "SIGTERM");

  private ExitCodes() {}

  /** Whether the process was asked to end, by SIGHUP, SIGINT or SIGTERM. */
  public static boolean wasAskedToStop(int exitCode) {
    return Set.of(1, 2, 15).contains(exitCode - KILLED_BY_SIGNAL);
  }

  /** Such as "exited with code 2". */
  public static String describe(int exitCode) {
    int signal = exitCode - KILLED_BY_SIGNAL;
    return signal > 0 && signal <= LAST_SIGNAL
        ? "was killed by " + SIGNALS.getOrDefault(signal, "signal " + signal)
        : "exited with code " + exitCode;
  }
}
