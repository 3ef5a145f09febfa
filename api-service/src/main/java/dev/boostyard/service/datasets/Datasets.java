package dev.boostyard.service.datasets;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Page;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.RowSizes;
import dev.boostyard.store.datasets.DatasetEntity;
import dev.boostyard.store.datasets.DatasetRepository;
import dev.boostyard.store.queue.ClusterQueries;
import dev.boostyard.tabular.DataIndex;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Finds and deletes a team's datasets. */
@Service
public class Datasets {
  private final RowSizes sizes;
  private final DatasetRepository datasets;
  private final ClusterQueries cluster;
  private final Blobs blobs;
  private final DatasetReaders readers;
  private final DatasetIndexes indexes;

  Datasets(
      DatasetRepository datasets,
      ClusterQueries cluster,
      Blobs blobs,
      DatasetReaders readers,
      DatasetIndexes indexes,
      RowSizes sizes) {
    this.sizes = sizes;
    this.indexes = indexes;
    this.datasets = datasets;
    this.cluster = cluster;
    this.blobs = blobs;
    this.readers = readers;
  }

  public Dataset get(Caller caller, String id) {
    return find(caller, id).description();
  }

  /** Of a dataset that is ready, and that the team may still read. */
  public DataIndex index(Caller caller, String id) {
    DatasetEntity dataset = find(caller, id);
    var _ = readers.sourceOf(dataset);
    return indexes.of(dataset);
  }

  public Page<Dataset> list(Caller caller, PageRequest page) {
    return page.fitting(sizes.ofDatasets(caller.team()))
        .newestFirst(datasets, caller.team(), DatasetEntity::description);
  }

  /** Keeps a dataset from being deleted until the current transaction ends. */
  public DatasetEntity lock(Caller caller, String id) {
    return Names.id(id)
        .flatMap(uuid -> datasets.findLockedByTeamAndId(caller.team(), uuid))
        .orElseThrow(() -> ApiException.notFound(ErrorCode.DATASET_NOT_FOUND, id));
  }

  @Transactional
  public void delete(Caller caller, String id) {
    DatasetEntity dataset = lock(caller, id);
    cluster
        .unfinishedJobReading(dataset.id())
        .ifPresent(
            job -> {
              throw ApiException.inUse(ErrorCode.DATASET_IN_USE, job);
            });
    datasets.delete(dataset);
    dataset.blobs().forEach(blobs::deleteAfterCommit);
  }

  public DatasetEntity find(Caller caller, String id) {
    return Names.id(id)
        .flatMap(uuid -> datasets.findByTeamAndId(caller.team(), uuid))
        .orElseThrow(() -> ApiException.notFound(ErrorCode.DATASET_NOT_FOUND, id));
  }
}
