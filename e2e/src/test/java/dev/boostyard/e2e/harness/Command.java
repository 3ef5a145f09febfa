package dev.boostyard.e2e.harness;

import dev.boostyard.agent.JavaCommand;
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

  private final Path folder;
  private final List<String> words = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();

  private Command(Path folder) {
    this.folder = folder;
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("BOOSTYARD_HOME", home(folder).toString());
    environment.put("BOOSTYARD_WARM_UP", "0");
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

  /** For a service or agent whose start takes longer than its work. */
  public Command startingQuickly() {
    return env("BOOSTYARD_JAVA_OPTS", String.join(" ", JavaCommand.QUICK_START));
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
