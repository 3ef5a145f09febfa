package dev.boostyard.cli;

import dev.boostyard.cli.support.CommandException;
import picocli.CommandLine.Command;

/** Lists {@code boostyard optimize} in help and completion. The launcher script runs it. */
@Command(description = "Make every command start sooner, from caches in this installation.")
final class OptimizeCommand implements Runnable {
  @Override
  public void run() {
    throw CommandException.badUsage("optimize needs the launcher: run bin/boostyard optimize");
  }
}
