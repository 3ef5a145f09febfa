package dev.boostyard.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable table. Rows, columns and notes are empty until it is ready.
 *
 * @param filename the name it was uploaded under, or the last step of its source
 * @param source the path or s3:// URI at which it was registered; null if it was uploaded
 * @param error why it has failed
 * @param columns the named columns
 * @param sparseFeatures how many numbered features a sparse (LIBSVM) dataset has; otherwise 0
 * @param files how many files it has
 * @param contentHash "sha256:" and the hash of the file's bytes, or of the parts' names and hashes
 * @param readOptions the options it was added with
 * @param notes what is worth knowing about how it was read
 */
public record Dataset(
    String id,
    String filename,
    @Nullable String source,
    DatasetStatus status,
    @Nullable DatasetError error,
    long rows,
    List<DatasetColumn> columns,
    int sparseFeatures,
    int files,
    long sizeBytes,
    @Nullable String contentHash,
    ReadOptions readOptions,
    List<String> notes,
    Instant createdAt) {}
