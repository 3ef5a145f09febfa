package dev.boostyard.cli.models;

import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** Where a downloaded model goes. */
public final class ModelFileFlag {
  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "The model to write: .json, or .ubj for UBJSON. model.json by default.")
  private Path file = Path.of("model.json");

  public void save(Consumer<Path> download) {
    if (Files.isDirectory(file)) {
      throw CommandException.badUsage("--out " + file + " is a folder; name a file");
    }
    download.accept(file);
    Display.standardError().say("saved " + file);
  }
}
