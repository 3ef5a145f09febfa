package dev.boostyard.service.datasets;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetError;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.blobs.ContentHash;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.blobs.SourceException;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.service.errors.Problems;
import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.DataIndex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What reading all of a registered dataset found. */
record Scan(DataIndex index, String contentHash) {

  private static final Logger LOG = LoggerFactory.getLogger(Scan.class);

  static Scan of(Dataset dataset, Manifest manifest, List<ByteSource> sources) throws IOException {
    List<HashingSource> files = sources.stream().map(HashingSource::new).toList();
    DataIndex index =
        DatasetReaders.of(dataset.filename(), manifest, files)
            .options(DatasetReaders.checked(dataset.readOptions()))
            .scan();
    List<String> hashes = new ArrayList<>();
    for (HashingSource file : files) {
      hashes.add(file.finish());
    }
    return new Scan(index, ContentHash.of(manifest, hashes));
  }

  static DatasetError explain(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    return switch (failure) {
      case InvalidInputException input ->
          new DatasetError(
              input.code(), message, input.field().orElse(null), Problems.of(input).choices());
      case SourceException source -> new DatasetError(Problems.of(source).code(), message);
      case IOException _, UncheckedIOException _ ->
          new DatasetError(ErrorCode.SOURCE_UNAVAILABLE.id(), message);
      default -> {
        LOG.error("A scan failed", failure);
        yield new DatasetError(
            ErrorCode.INTERNAL_ERROR.id(), "the service failed; its log has the cause");
      }
    };
  }
}
