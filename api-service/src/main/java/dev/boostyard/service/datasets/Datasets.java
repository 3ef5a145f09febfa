package dev.boostyard.service.datasets;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetColumn;
import dev.boostyard.api.DatasetStatus;
import dev.boostyard.api.Page;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.blobs.Draft;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.web.ApiException;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.ClusterQueries;
import dev.boostyard.store.DatasetEntity;
import dev.boostyard.store.DatasetRepository;
import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Stores uploads, each with what a scan of it found. */
@Service
public class Datasets {
  private static final Pattern FILENAME = Pattern.compile("\\P{Cc}{1,255}");

  private final DatasetRepository datasets;
  private final ClusterQueries cluster;
  private final Blobs blobs;
  private final Clock clock;

  Datasets(DatasetRepository datasets, ClusterQueries cluster, Blobs blobs, Clock clock) {
    this.datasets = datasets;
    this.cluster = cluster;
    this.blobs = blobs;
    this.clock = clock;
  }

  /** Streams a file to the store. If it cannot be read, nothing is kept. */
  public Dataset upload(Caller caller, String filename, ReadOptions options, InputStream body)
      throws IOException {
    if (!FILENAME.matcher(filename).matches()) {
      throw ApiException.invalid("filename must be 1 to 255 characters, with no control character");
    }
    var checkedOptions = dev.boostyard.tabular.ReadOptions.of(options.toMap());
    try (Draft source = blobs.newDraft();
        Draft scan = blobs.newDraft()) {
      source.append(body);
      DataIndex index =
          DataReader.of(ByteSource.of(filename, source.file())).options(checkedOptions).scan();
      scan.append(new ByteArrayInputStream(index.toBytes()));
      Dataset dataset =
          new Dataset(
              UUID.randomUUID().toString(),
              filename,
              DatasetStatus.READY,
              index.rows(),
              columnsOf(index),
              index.schema().sparseWidth(),
              source.size(),
              source.contentHash(),
              options,
              index.notes(),
              clock.instant());
      blobs.commit(
          "datasets",
          List.of(source, scan),
          stored ->
              datasets.save(
                  new DatasetEntity(caller.team(), dataset, stored.get(0), stored.get(1))));
      return dataset;
    }
  }

  public Dataset get(Caller caller, String id) {
    return find(caller, id).description();
  }

  public DataIndex index(Caller caller, String id) {
    return DataIndex.fromBytes(blobs.readAll(find(caller, id).scan()));
  }

  public Page<Dataset> list(Caller caller, PageRequest page) {
    return page.newestFirst(datasets, caller.team(), DatasetEntity::description);
  }

  /** Keeps a dataset from being deleted until the current transaction ends. */
  public DatasetEntity lock(Caller caller, String id) {
    return Names.id(id)
        .flatMap(uuid -> datasets.findLockedByTeamAndId(caller.team(), uuid))
        .orElseThrow(() -> ApiException.notFound("dataset", id));
  }

  @Transactional
  public void delete(Caller caller, String id) {
    DatasetEntity dataset = lock(caller, id);
    cluster
        .unfinishedJobReading(dataset.id())
        .ifPresent(
            job -> {
              throw ApiException.inUse("dataset", job);
            });
    datasets.delete(dataset);
    blobs.deleteAfterCommit(dataset.source());
    blobs.deleteAfterCommit(dataset.scan());
  }

  private DatasetEntity find(Caller caller, String id) {
    return Names.id(id)
        .flatMap(uuid -> datasets.findByTeamAndId(caller.team(), uuid))
        .orElseThrow(() -> ApiException.notFound("dataset", id));
  }

  private static List<DatasetColumn> columnsOf(DataIndex index) {
    return index.columns().stream()
        .map(
            column ->
                new DatasetColumn(
                    column.name(),
                    column.type().name().toLowerCase(Locale.ROOT),
                    column.missingCount()))
        .toList();
  }
}
