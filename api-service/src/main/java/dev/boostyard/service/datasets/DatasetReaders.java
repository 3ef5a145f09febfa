package dev.boostyard.service.datasets;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.Dataset;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.blobs.Source;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.sources.AllowedSources;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.store.datasets.DatasetEntity;
import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.ReadOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Opens a dataset's files, wherever they lie. */
@Component
public class DatasetReaders {
  /** Of one reading. More would starve the requests that run beside it. */
  public static final int THREADS = Math.min(Runtime.getRuntime().availableProcessors(), 4);

  private static final int MANIFEST_EXPANSION = 6;

  private final Blobs blobs;
  private final AllowedSources sources;
  private final Uploads uploads;

  DatasetReaders(Blobs blobs, AllowedSources sources, Uploads uploads) {
    this.blobs = blobs;
    this.sources = sources;
    this.uploads = uploads;
  }

  public static ReadOptions checked(dev.boostyard.api.ReadOptions options) {
    return ReadOptions.of(options.toMap());
  }

  public DataReader of(Upload upload, ReadOptions options) {
    return of(upload.name(), upload.manifest(), upload.files())
        .options(options)
        .maxBytes(uploads.maxBytes());
  }

  /** A list of 100,000 files has megabytes. */
  static void reserveForManifest(DatasetEntity dataset) {
    if (dataset.manifest() != null) {
      Work.current().reserve(dataset.manifest().size() * MANIFEST_EXPANSION);
    }
  }

  public DataReader of(DatasetEntity dataset) {
    reserveForManifest(dataset);
    Manifest manifest = manifestOf(dataset);
    return of(dataset.description().filename(), manifest, filesOf(dataset, manifest));
  }

  static DataReader of(String name, Manifest manifest, List<? extends ByteSource> files) {
    return (manifest.isFolder() ? DataReader.of(name, files) : DataReader.of(files.getFirst()))
        .threads(THREADS);
  }

  /** Reading them asks nothing of the database. */
  List<ByteSource> filesOf(DatasetEntity dataset, Manifest manifest) {
    Source source = sourceOf(dataset);
    return manifest.map(
        (file, start) ->
            ByteSource.of(
                file.name(),
                file.size(),
                (offset, length) ->
                    source == null
                        ? blobs.read(requireNonNull(dataset.source()), start + offset, length)
                        : source.open(manifest.isFolder(), file, offset, length)));
  }

  /** Null for an upload. Fails if the team's prefix has been withdrawn. */
  @Nullable Source sourceOf(DatasetEntity dataset) {
    String location = dataset.source() == null ? dataset.description().source() : null;
    return location == null ? null : sources.open(dataset.team(), location);
  }

  Manifest manifestOf(DatasetEntity dataset) {
    if (dataset.manifest() != null) {
      return Manifest.fromBytes(blobs.readAll(dataset.manifest()));
    }
    Dataset description = dataset.description();
    return Manifest.ofUpload(description.filename(), description.sizeBytes());
  }
}
