package dev.boostyard.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;

/** How a command ended, and what it wrote to standard output and error. */
public record Outcome(int exitCode, String out, String err) {
  public Outcome succeeded() {
    return exitedWith(0);
  }

  public Outcome exitedWith(int expected) {
    assertThat(exitCode).as("the exit code, after:%n%s%s", out, err).isEqualTo(expected);
    return this;
  }
}
