package dev.boostyard.cli.support;

import picocli.CommandLine.Option;

/** {@code --json}, which every command that asks the service something has. */
public final class JsonFlag {
  @Option(names = "--json", description = "Print the API's JSON instead.")
  private boolean isSet;

  public boolean isSet() {
    return isSet;
  }

  /** Prints an answer for programs, or else tells people of it. */
  public void print(Object answer, Runnable forPeople) {
    if (isSet) {
      Listing.printJson(answer);
    } else {
      forPeople.run();
    }
  }
}
