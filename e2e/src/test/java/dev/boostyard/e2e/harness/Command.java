package dev.boostyard.e2e.harness;

import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A command line, to run in a folder that also holds its Boostyard home. */
public final class Command {
  /** The program that the build has laid out. */
  public static final Path BOOSTYARD =
      Checkout.root().resolve("cli/target/boostyard/bin/boostyard");

  /**
   * A test's processes end before the optimising compiler has paid for itself, and before it is
   * worth moving their class caches to a random address.
   */
  private static final String SHORT_LIVED =
      "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0";

  private static final String CHEAP_COLLECTOR =
      "-XX:+UseSerialGC -XX:-UseParallelGC -XX:MetaspaceSize=256m";

  private final Path folder;
  private final List<String> words = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();

  private Command(Path folder) {
    this.folder = folder;
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("BOOSTYARD_HOME", home(folder).toString());
    environment.put("BOOSTYARD_WARM_UP", "0");

    environment.put("BOOSTYARD_CHILD_JAVA_OPTS", SHORT_LIVED);
    startingQuickly();
  }

  public static Command boostyard(Path folder, Object... arguments) {
    return of(folder, BOOSTYARD).with(arguments);
  }

  public static Command of(Path folder, Object... words) {
    return new Command(folder).with(words);
  }

  public static Path home(Path folder) {
    return folder.resolve("home");
  }

  /** Adds arguments; a list counts as its elements. */
  public Command with(Object... arguments) {
    for (Object argument : arguments) {
      if (argument instanceof List<?> list) {
        with(list.toArray());
      } else {
        words.add(argument.toString());
      }
    }
    return this;
  }

  public Command env(String name, Object value) {
    environment.put(name, value.toString());
    return this;
  }

  public Command env(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  public Command startingQuickly() {
    return env("BOOSTYARD_JAVA_OPTS", SHORT_LIVED + " " + CHEAP_COLLECTOR);
  }

  /** The command and its nodes get only the JVM flags that a user's would. */
  public Command withUsersFlags() {
    environment.keySet().removeIf(name -> name.endsWith("_JAVA_OPTS"));
    return this;
  }

  /** Runs the command to its end. */
  public Outcome run() {
    try (Running process = start()) {
      return process.await();
    }
  }

  public Running start() {
    try {
      Path out = Files.createTempFile(folder, "command", ".out");
      Path err = Files.createTempFile(folder, "command", ".err");
      var process = new ProcessBuilder(words).directory(folder.toFile());
      process.environment().keySet().removeIf(name -> name.matches("(BOOSTYARD|DMLC)_.*"));
      process.environment().putAll(environment);
      return new Running(
          process.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
