package dev.boostyard.service.datasets;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetColumn;
import dev.boostyard.api.DatasetError;
import dev.boostyard.api.DatasetStatus;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.tabular.ColumnProfile;
import dev.boostyard.tabular.DataIndex;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A dataset as the API shows it, before and after its scan. */
final class Descriptions {
  private Descriptions() {}

  static Dataset unscanned(
      String name, @Nullable String source, Manifest files, ReadOptions options, Instant now) {
    return new Dataset(
        UUID.randomUUID().toString(),
        name,
        source,
        DatasetStatus.SCANNING,
        null,
        0,
        List.of(),
        0,
        files.files().size(),
        files.totalBytes(),
        null,
        options,
        List.of(),
        now);
  }

  static Dataset ready(Dataset before, DataIndex index, String contentHash) {
    return after(before, index, contentHash, null);
  }

  static Dataset failed(Dataset before, DatasetError error) {
    return after(before, null, null, error);
  }

  static String typeOf(ColumnProfile column) {
    return column.type().name().toLowerCase(Locale.ROOT);
  }

  private static Dataset after(
      Dataset before,
      @Nullable DataIndex index,
      @Nullable String contentHash,
      @Nullable DatasetError error) {
    List<ColumnProfile> columns = index == null ? List.of() : index.columns();
    return new Dataset(
        before.id(),
        before.filename(),
        before.source(),
        index == null ? DatasetStatus.FAILED : DatasetStatus.READY,
        error,
        index == null ? 0 : index.rows(),
        columns.stream()
            .map(column -> new DatasetColumn(column.name(), typeOf(column), column.missingCount()))
            .toList(),
        index == null ? 0 : index.schema().sparseWidth(),
        before.files(),
        before.sizeBytes(),
        contentHash,
        before.readOptions(),
        index == null ? List.of() : index.notes(),
        before.createdAt());
  }
}
