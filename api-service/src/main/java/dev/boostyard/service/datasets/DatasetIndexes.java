package dev.boostyard.service.datasets;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Striped;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetError;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.blobs.Draft;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.datasets.DatasetEntity;
import dev.boostyard.store.datasets.DatasetRepository;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Gives a dataset's index. The stored one is a cache: if it is lost, damaged or of an earlier
 * release, the dataset's files are scanned again at its next use.
 */
@Component
public class DatasetIndexes {
  private static final Logger LOG = LoggerFactory.getLogger(DatasetIndexes.class);

  private static final Duration PATIENCE = Duration.ofHours(1);

  /** In memory for each stored byte, with the answer that is made of it. */
  private static final int INDEX_EXPANSION = 12;

  private final Striped<Lock> rebuilding = Striped.lazyWeakLock(1024);
  private final DatasetRepository datasets;
  private final DatasetReaders readers;
  private final Blobs blobs;
  private final TransactionTemplate transaction;

  DatasetIndexes(
      DatasetRepository datasets,
      DatasetReaders readers,
      Blobs blobs,
      TransactionTemplate transaction) {
    this.datasets = datasets;
    this.readers = readers;
    this.blobs = blobs;
    this.transaction = transaction;
  }

  /** Fails unless the dataset is ready. */
  public DataIndex of(DatasetEntity dataset) {
    return stored(dataset).orElseGet(() -> rebuildOnce(dataset.id()));
  }

  private Optional<DataIndex> stored(DatasetEntity dataset) {
    BlobRef scan = dataset.scan();
    if (scan == null) {
      DatasetError error = dataset.description().error();
      throw new ApiException(
          ErrorCode.DATASET_NOT_READY,
          error == null
              ? "dataset '%s' is still being scanned; wait until it is Ready"
                  .formatted(dataset.id())
              : "dataset '%s' has failed: %s".formatted(dataset.id(), error.message()));
    }
    Work.current().reserveAtLeast(scan.size() * INDEX_EXPANSION);
    try {
      return dataset.scanVersion() == DataIndex.VERSION
          ? DataIndex.fromBytes(blobs.readAll(scan))
          : Optional.empty();
    } catch (UncheckedIOException e) {
      LOG.warn("The index of dataset {} cannot be read", dataset.id(), e);
      return Optional.empty();
    }
  }

  /** Requests that come during a scan wait for it, and then find its index stored. */
  private DataIndex rebuildOnce(UUID id) {
    Work.current().endTurn();
    Lock lock = rebuilding.get(id);
    lock.lock();
    try {
      DatasetEntity dataset =
          datasets
              .findById(id)
              .orElseThrow(() -> ApiException.notFound(ErrorCode.DATASET_NOT_FOUND, id.toString()));
      return stored(dataset).orElseGet(() -> rebuild(dataset));
    } finally {
      lock.unlock();
    }
  }

  private DataIndex rebuild(DatasetEntity dataset) {
    DataReader reader =
        readers.of(dataset).options(DatasetReaders.checked(dataset.description().readOptions()));
    DataIndex index = Work.current().read(PATIENCE, reader::scan);
    try (Draft draft = blobs.newDraft(index.toBytes())) {
      blobs.commit(
          "datasets",
          List.of(draft),
          stored -> transaction.execute(_ -> replace(dataset, index, stored.getFirst())));
    } catch (IOException e) {
      LOG.warn("The new index of dataset {} cannot be stored", dataset.id(), e);
    }
    return index;
  }

  /** Returns the blob that is left over: the new one, if another replica has been quicker. */
  private BlobRef replace(DatasetEntity seen, DataIndex index, BlobRef blob) {
    BlobRef old = requireNonNull(seen.scan());
    Optional<DatasetEntity> unchanged =
        datasets.findLockedById(seen.id()).filter(now -> old.equals(now.scan()));
    Dataset before = seen.description();
    Dataset after = Descriptions.ready(before, index, requireNonNull(before.contentHash()));
    unchanged.ifPresent(dataset -> dataset.finishScan(after, blob, DataIndex.VERSION));
    BlobRef unused = unchanged.isPresent() ? old : blob;
    blobs.deleteAfterCommit(unused);
    return unused;
  }
}
