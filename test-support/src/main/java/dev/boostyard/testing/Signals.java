package dev.boostyard.testing;

import java.io.IOException;

/** Sends the signals that {@link ProcessHandle} cannot. */
public final class Signals {
  private Signals() {}

  /** Sends a signal, named as {@code kill} names it: INT, STOP, CONT, KILL. */
  public static void send(String signal, ProcessHandle process)
      throws IOException, InterruptedException {
    if (!sendIfAlive(signal, process)) {
      throw new AssertionError("process " + process.pid() + " did not get " + signal);
    }
  }

  /** Returns whether the process was there to get the signal. */
  public static boolean sendIfAlive(String signal, ProcessHandle process)
      throws IOException, InterruptedException {
    String command = "kill -%s %d".formatted(signal, process.pid());
    return process.isAlive() && new ProcessBuilder("sh", "-c", command).start().waitFor() == 0;
  }
}
