package dev.boostyard.service.datasets;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.Dataset;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Blob;
import dev.boostyard.protocol.v1.DatasetFiles;
import dev.boostyard.protocol.v1.Reference;
import dev.boostyard.service.sources.AllowedSources;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.datasets.DatasetEntity;
import dev.boostyard.store.datasets.DatasetRepository;
import dev.boostyard.store.models.ModelRepository;
import dev.boostyard.tabular.DataIndex;
import java.util.Collection;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Tells agents where a job's datasets and base model lie, which is all that they may read. */
@Component
public class AssignedInputs {
  private final DatasetRepository datasets;
  private final ModelRepository models;
  private final AllowedSources sources;

  AssignedInputs(DatasetRepository datasets, ModelRepository models, AllowedSources sources) {
    this.datasets = datasets;
    this.models = models;
    this.sources = sources;
  }

  public void addTo(Assignment.Builder assignment, Collection<UUID> inputs) {
    for (DatasetEntity dataset : datasets.findAllById(inputs)) {
      assignment.putDatasets(dataset.id().toString(), files(dataset));
    }
    models.findAllById(inputs).forEach(model -> assignment.setBaseModel(blob(model.file())));
  }

  /** Empty unless the assignment names the blob. */
  public static Optional<BlobRef> blob(Assignment assignment, String key) {
    return Stream.concat(
            assignment.getDatasetsMap().values().stream()
                .flatMap(
                    files -> Stream.of(files.getSource(), files.getScan(), files.getManifest())),
            Stream.of(assignment.getBaseModel()))
        .filter(blob -> !key.isEmpty() && blob.getKey().equals(key))
        .map(blob -> new BlobRef(key, blob.getSizeBytes(), blob.getContentHash()))
        .findAny();
  }

  private DatasetFiles files(DatasetEntity dataset) {
    Dataset description = dataset.description();
    DatasetFiles.Builder files =
        DatasetFiles.newBuilder()
            .putAllReadOptions(description.readOptions().toMap())
            .setFilename(description.filename())
            .setSizeBytes(description.sizeBytes())
            .setContentHash(requireNonNull(description.contentHash()));
    if (dataset.scanVersion() == DataIndex.VERSION) {
      files.setScan(blob(requireNonNull(dataset.scan())));
    }
    if (dataset.source() != null) {
      files.setSource(blob(dataset.source()));
    }
    if (dataset.manifest() != null) {
      files.setManifest(blob(dataset.manifest()));
    }
    if (description.source() != null) {
      files.setReference(
          Reference.newBuilder()
              .setLocation(description.source())
              .addAllAllowedPrefixes(sources.prefixesOf(dataset.team())));
    }
    return files.build();
  }

  private static Blob blob(BlobRef blob) {
    return Blob.newBuilder()
        .setKey(blob.key())
        .setSizeBytes(blob.size())
        .setContentHash(blob.hash())
        .build();
  }
}
