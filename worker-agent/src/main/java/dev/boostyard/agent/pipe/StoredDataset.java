package dev.boostyard.agent.pipe;

import dev.boostyard.agent.pipe.NodeMessage.Blob;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A dataset of the service, as a node learns of it.
 *
 * @param source the uploaded files, end to end; null for referenced data
 * @param manifest null for one uploaded file
 * @param index says where its rows lie; null if this release has not scanned it yet
 * @param cache null if its shards are not kept
 */
public record StoredDataset(
    String filename,
    long sizeBytes,
    @Nullable Blob source,
    @Nullable Blob manifest,
    Map<String, String> readOptions,
    @Nullable Blob index,
    @Nullable Cache cache) {

  /**
   * Where the dataset's shards are kept on this machine.
   *
   * @param limitBytes of all that is under the root
   * @param fingerprint stands for the data's content and how it is read
   */
  public record Cache(String root, long limitBytes, String team, String fingerprint) {}
}
