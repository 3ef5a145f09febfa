package dev.boostyard.testing;

import java.io.IOException;

/** Sends the signals that {@link ProcessHandle} cannot. */
public final class Signals {
  private Signals() {}

  /** Sends a signal, named as {@code kill} names it: INT, STOP, CONT, KILL. */
  public static void send(String signal, ProcessHandle process)
      throws IOException, InterruptedException {
    String command = "kill -%s %d".formatted(signal, process.pid());
    if (new ProcessBuilder("sh", "-c", command).start().waitFor() != 0) {
      throw new AssertionError(command + " failed");
    }
  }
}
