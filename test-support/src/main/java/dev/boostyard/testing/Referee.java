package dev.boostyard.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs Python with stock XGBoost, from the environment that {@code scripts/python-env} makes. */
public final class Referee {
  private Referee() {}

  /** Runs a script, given relative to the checkout, and returns its standard output. */
  public static String run(String script, Object... arguments)
      throws IOException, InterruptedException {
    Path python = Checkout.root().resolve(".venv/bin/python");
    Checkout.requireProgram(Files.exists(python), "XGBoost is missing: run scripts/python-env");

    List<String> command = new ArrayList<>();
    command.add(python.toString());
    command.add(Checkout.root().resolve(script).toString());
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    Path errors = Files.createTempFile("referee", ".log");
    Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
    try {
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw new AssertionError(script + " failed:\n" + output + Files.readString(errors));
      }
      return output;
    } finally {
      process.destroyForcibly();
      Files.delete(errors);
    }
  }
}
