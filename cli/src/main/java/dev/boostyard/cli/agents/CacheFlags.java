package dev.boostyard.cli.agents;

import dev.boostyard.agent.DataSettings;
import dev.boostyard.agent.pipe.LocalDataset;
import dev.boostyard.api.Quantities;
import dev.boostyard.cli.data.DataArgument;
import dev.boostyard.cli.support.CommandException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** An agent's cache. The variables also reach the local agent of {@code serve}. */
final class CacheFlags {
  @Option(
      names = "--cache-dir",
      paramLabel = "FOLDER",
      defaultValue = "${env:BOOSTYARD_CACHE_DIR}",
      description = "Where parsed rows are kept for later jobs; 'cache' in the home by default.")
  private @Nullable Path folder;

  @Option(
      names = "--cache-size",
      paramLabel = "AMOUNT",
      defaultValue = "${env:BOOSTYARD_CACHE_SIZE:-10Gi}",
      description = "The most that the cache holds; 10Gi by default, and 0 for no cache.")
  private String size = "";

  DataSettings toSettings(Path home, Map<String, LocalDataset> held) {
    long bytes;
    try {
      bytes = Quantities.parseBytes(size);
    } catch (IllegalArgumentException e) {
      throw CommandException.badUsage("--cache-size: " + e.getMessage());
    }
    return new DataSettings(
        folder == null ? home.resolve("cache") : folder,
        bytes,
        DataArgument.s3Settings(),
        held,
        home.resolve("blobs"));
  }
}
