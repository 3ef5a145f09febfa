package dev.boostyard.agent;

import dev.boostyard.agent.pipe.LocalDataset;
import dev.boostyard.blobs.S3Settings;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where an agent keeps parsed shards, and how it reaches referenced data.
 *
 * @param cacheBytes the most that the cache may hold; 0 for no cache
 * @param held the data on its own machine, by name
 * @param sharedBlobs where the service keeps its blobs, if it has the same home as this agent
 */
public record DataSettings(
    Path cacheFolder,
    long cacheBytes,
    S3Settings s3,
    Map<String, LocalDataset> held,
    @Nullable Path sharedBlobs) {
  /** For an agent that holds no data, and fetches all uploads from the service. */
  public DataSettings(Path cacheFolder, long cacheBytes, S3Settings s3) {
    this(cacheFolder, cacheBytes, s3, Map.of(), null);
  }

  /** No cache, and no S3. */
  public static DataSettings none() {
    return new DataSettings(Path.of(""), 0, S3Settings.none());
  }
}
