package dev.boostyard.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** {@code boostyard completion}. */
@Command(
    description = {
      "Print a script that completes commands and flags in bash and zsh.",
      "",
      "Try it with 'source <(boostyard completion)'.",
      ""
    })
final class CompletionCommand implements Runnable {
  @Override
  public void run() {
    System.out.print(AutoComplete.bash("boostyard", Boostyard.commandLine(_ -> true)));
  }
}
