package dev.boostyard.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The source tree under test, and what lies beside it. */
public final class Checkout {
  private Checkout() {}

  public static Path root() {
    return Path.of(System.getProperty("boostyard.checkout"));
  }

  /** A real dataset from {@code ../shared/data}; skips the test where that folder is absent. */
  public static Path sharedData(String name) {
    Path file = root().resolveSibling("shared/data").resolve(name);
    assumeTrue(Files.exists(file), file + " is absent");
    return file;
  }

  /** Skips the test for want of an optional program, except in CI, where it fails. */
  public static void requireProgram(boolean present, String whatIsMissing) {
    if (!present && "true".equals(System.getenv("CI"))) {
      throw new AssertionError(whatIsMissing);
    }
    assumeTrue(present, whatIsMissing);
  }
}
