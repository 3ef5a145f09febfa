package dev.boostyard.service.datasets;

import dev.boostyard.api.DatasetError;
import dev.boostyard.blobs.Draft;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.store.datasets.DatasetEntity;
import dev.boostyard.store.datasets.DatasetRepository;
import dev.boostyard.tabular.DataIndex;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Gives each scan to one replica at a time. A claim that is not renewed passes to another. */
@Component
class ScanClaims {
  static final Duration LENGTH = Duration.ofSeconds(20);

  record Claim(UUID id, DatasetEntity dataset) {}

  private final DatasetRepository datasets;
  private final TransactionTemplate transaction;
  private final Blobs blobs;
  private final Clock clock;

  ScanClaims(
      DatasetRepository datasets, TransactionTemplate transaction, Blobs blobs, Clock clock) {
    this.datasets = datasets;
    this.transaction = transaction;
    this.blobs = blobs;
    this.clock = clock;
  }

  Optional<Claim> claimNext(List<String> exceptTeams) {
    for (UUID id : datasets.findDueForScan(clock.instant(), exceptTeams, Limit.of(10))) {
      Optional<Claim> claim = transaction.execute(_ -> claim(id));
      if (claim.isPresent()) {
        return claim;
      }
    }
    return Optional.empty();
  }

  private Optional<Claim> claim(UUID id) {
    Optional<Claim> claim =
        datasets
            .findLockedById(id)
            .filter(dataset -> dataset.isDueForScan(clock.instant()))
            .map(dataset -> new Claim(UUID.randomUUID(), dataset));
    claim.ifPresent(won -> won.dataset().claimScan(won.id(), clock.instant().plus(LENGTH)));
    return claim;
  }

  /** False once the dataset is deleted or another replica has it. */
  boolean renew(Claim claim) {
    return ifHeld(claim, dataset -> dataset.claimScan(claim.id(), clock.instant().plus(LENGTH)));
  }

  void release(Claim claim) {
    ifHeld(claim, dataset -> dataset.claimScan(claim.id(), Instant.EPOCH));
  }

  void succeed(Claim claim, Scan scan) throws IOException {
    var ready = Descriptions.ready(claim.dataset().description(), scan.index(), scan.contentHash());
    try (Draft index = blobs.newDraft(scan.index().toBytes())) {
      blobs.commit(
          "datasets",
          List.of(index),
          stored ->
              transaction.execute(
                  _ -> {
                    if (!ifHeld(
                        claim,
                        dataset ->
                            dataset.finishScan(ready, stored.getFirst(), DataIndex.VERSION))) {
                      blobs.deleteAfterCommit(stored.getFirst());
                    }
                    return stored;
                  }));
    }
  }

  void fail(Claim claim, DatasetError error) {
    ifHeld(
        claim,
        dataset ->
            dataset.finishScan(
                Descriptions.failed(dataset.description(), error), null, DataIndex.VERSION));
  }

  private boolean ifHeld(Claim claim, Consumer<DatasetEntity> change) {
    return transaction.execute(
        _ -> {
          Optional<DatasetEntity> held =
              datasets
                  .findLockedById(claim.dataset().id())
                  .filter(dataset -> dataset.isClaimedBy(claim.id()));
          held.ifPresent(change);
          return held.isPresent();
        });
  }
}
