package dev.boostyard.cli.agents;

import dev.boostyard.agent.pipe.LocalDataset;
import dev.boostyard.cli.data.ReadFlags;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** The data that an agent holds on its own machine. */
final class LocalDataFlags {
  @Option(
      names = "--data",
      paramLabel = "NAME=PATH",
      description = "A file or folder whose rows jobs may train on, here, under that name.")
  private Map<String, Path> datasets = new LinkedHashMap<>();

  @ArgGroup(validate = false, heading = ReadFlags.HEADING)
  private ReadFlags reading = new ReadFlags();

  Map<String, LocalDataset> toDatasets() {
    Map<String, LocalDataset> held = new LinkedHashMap<>();
    datasets.forEach(
        (name, path) ->
            held.put(
                name,
                new LocalDataset(
                    ReadFlags.existing(path).toAbsolutePath().toString(), reading.checked())));
    return held;
  }
}
