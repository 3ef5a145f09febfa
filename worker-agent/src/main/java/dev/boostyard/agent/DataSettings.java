package dev.boostyard.agent;

import dev.boostyard.blobs.S3Settings;
import dev.boostyard.node.LocalDataset;
import java.nio.file.Path;
import java.util.Map;

/**
 * Where an agent keeps parsed shards, and how it reaches referenced data.
 *
 * @param cacheBytes the most that the cache may hold; 0 for no cache
 * @param held the data on its own machine, by name
 */
public record DataSettings(
    Path cacheFolder, long cacheBytes, S3Settings s3, Map<String, LocalDataset> held) {
  /** No cache, and no S3. */
  public static DataSettings none() {
    return new DataSettings(Path.of(""), 0, S3Settings.none(), Map.of());
  }
}
