package dev.boostyard.api;

import java.time.Instant;
import java.util.List;

/**
 * An immutable table.
 *
 * @param filename the name it was uploaded under
 * @param columns the named columns
 * @param sparseFeatures how many numbered features a sparse (LIBSVM) dataset has; otherwise 0
 * @param contentHash "sha256:" and the hash of the file's bytes
 * @param readOptions the options it was uploaded with
 * @param notes what is worth knowing about how the file was read
 */
public record Dataset(
    String id,
    String filename,
    DatasetStatus status,
    long rows,
    List<DatasetColumn> columns,
    int sparseFeatures,
    long sizeBytes,
    String contentHash,
    ReadOptions readOptions,
    List<String> notes,
    Instant createdAt) {}
