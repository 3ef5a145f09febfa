package dev.boostyard.service.datasets;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.Registration;
import dev.boostyard.blobs.Draft;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.blobs.Source;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.sources.AllowedSources;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.datasets.DatasetEntity;
import dev.boostyard.store.datasets.DatasetRepository;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.TableLogs;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Service;

/** Adds datasets. If one cannot be added, nothing of it is kept. */
@Service
class NewDatasets {
  /** An upload that has arrived is worth a long wait. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  /** A listing of the most files that a dataset may have. */
  private static final long LISTING_BYTES = 48 << 20;

  private final DatasetRepository datasets;
  private final DatasetReaders readers;
  private final AllowedSources sources;
  private final Scanner scanner;
  private final Blobs blobs;
  private final Clock clock;

  NewDatasets(
      DatasetRepository datasets,
      DatasetReaders readers,
      AllowedSources sources,
      Scanner scanner,
      Blobs blobs,
      Clock clock) {
    this.datasets = datasets;
    this.readers = readers;
    this.sources = sources;
    this.scanner = scanner;
    this.blobs = blobs;
    this.clock = clock;
  }

  Dataset store(Caller caller, Upload upload, ReadOptions options) throws IOException {
    DataIndex index =
        Work.current().read(PATIENCE, readers.of(upload, DatasetReaders.checked(options))::scan);
    Manifest files = upload.manifest();
    Dataset dataset =
        Descriptions.ready(
            Descriptions.unscanned(upload.name(), null, files, options, clock.instant()),
            index,
            upload.contentHash());
    try (Draft scan = blobs.newDraft(index.toBytes());
        Draft manifest = files.isFolder() ? blobs.newDraft(files.toBytes()) : null) {
      blobs.commit(
          "datasets",
          manifest == null
              ? List.of(upload.draft(), scan)
              : List.of(upload.draft(), scan, manifest),
          stored ->
              datasets.save(
                  new DatasetEntity(
                      caller.team(),
                      dataset,
                      stored.get(0),
                      manifest == null ? null : stored.get(2),
                      stored.get(1),
                      DataIndex.VERSION)));
    }
    return dataset;
  }

  /** Datasets never change, so other options make another one. */
  Dataset reread(Caller caller, DatasetEntity earlier, ReadOptions options) throws IOException {
    Dataset described = earlier.description();
    BlobRef files = earlier.source();
    if (files == null) {
      return register(caller, new Registration(requireNonNull(described.source()), options));
    }
    var _ = DatasetReaders.checked(options);
    DatasetReaders.reserveForManifest(earlier);
    Manifest manifest = readers.manifestOf(earlier);
    Work.current().beginTransfer();
    try (Draft copy = blobs.newDraft();
        InputStream bytes = blobs.read(files, 0, files.size())) {
      copy.requireRoom(files.size());
      copy.append(bytes);
      return store(
          caller,
          new Upload(described.filename(), manifest, requireNonNull(described.contentHash()), copy),
          options);
    }
  }

  Dataset register(Caller caller, Registration request) throws IOException {
    ReadOptions options = requireNonNullElse(request.readOptions(), ReadOptions.builder().build());
    var _ = DatasetReaders.checked(options);
    Source source = sources.open(caller.team(), request.source());
    TableLogs.checkAbove(
        source.location(),
        (folder, skips) -> Source.visit(() -> sources.open(caller.team(), folder), skips));
    Manifest files = Work.current().load(LISTING_BYTES, () -> pin(source));
    String location = source.location();
    String name = location.substring(location.lastIndexOf('/') + 1);
    Dataset dataset = Descriptions.unscanned(name, location, files, options, clock.instant());
    try (Draft manifest = blobs.newDraft(files.toBytes())) {
      blobs.commit(
          "datasets",
          List.of(manifest),
          stored ->
              datasets.save(
                  new DatasetEntity(
                      caller.team(), dataset, null, stored.getFirst(), null, DataIndex.VERSION)));
    }
    scanner.wake();
    return dataset;
  }

  private static Manifest pin(Source source) {
    try {
      return source.pin(DataReader::skips);
    } catch (IOException e) {
      throw new ApiException(ErrorCode.SOURCE_UNAVAILABLE, String.valueOf(e.getMessage()));
    }
  }
}
