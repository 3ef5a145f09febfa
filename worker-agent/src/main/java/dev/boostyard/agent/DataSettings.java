package dev.boostyard.agent;

import dev.boostyard.blobs.S3Settings;
import java.nio.file.Path;

/**
 * Where an agent keeps parsed shards, and how it reaches referenced data.
 *
 * @param cacheBytes the most that the cache may hold; 0 for no cache
 */
public record DataSettings(Path cacheFolder, long cacheBytes, S3Settings s3) {
  /** No cache, and no S3. */
  public static DataSettings none() {
    return new DataSettings(Path.of(""), 0, S3Settings.none());
  }
}
