package dev.boostyard.service.models;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.ModelReference;
import dev.boostyard.api.RegisteredVersion;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.support.Routine;
import dev.boostyard.service.support.Transactions;
import dev.boostyard.store.models.ModelEntity;
import dev.boostyard.store.models.ModelQueries;
import dev.boostyard.store.models.ModelRepository;
import dev.boostyard.store.models.NameStore;
import dev.boostyard.store.models.VersionStore;
import dev.boostyard.store.queue.ClusterQueries;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Deletes the models and versions that users name, and temporary models once their time is up. */
@Service
public class ModelDeletions extends Routine {
  private final Models models;
  private final ModelReferences references;
  private final ModelRepository repository;
  private final ModelQueries queries;
  private final NameStore names;
  private final VersionStore versions;
  private final ClusterQueries cluster;
  private final ParsedModels parsed;
  private final Blobs blobs;
  private final TransactionTemplate transaction;
  private final Clock clock;

  ModelDeletions(
      Models models,
      ModelReferences references,
      ModelRepository repository,
      ModelQueries queries,
      NameStore names,
      VersionStore versions,
      ClusterQueries cluster,
      ParsedModels parsed,
      Blobs blobs,
      TransactionTemplate transaction,
      Clock clock) {
    super("sweep of temporary models");
    this.models = models;
    this.references = references;
    this.repository = repository;
    this.queries = queries;
    this.names = names;
    this.versions = versions;
    this.cluster = cluster;
    this.parsed = parsed;
    this.blobs = blobs;
    this.transaction = transaction;
    this.clock = clock;
  }

  /**
   * An id deletes a model that has no version, since an import may have handed out the id of one
   * that others rely on. A version takes its model along if no name is left.
   */
  void delete(Caller caller, String reference) {
    // A repeated request would go on to delete the version before.
    if (ModelReference.parse(reference).orElse(null) instanceof ModelReference.Latest) {
      throw ApiException.invalid(
          "%s changes with each deletion; give the version's number", reference);
    }
    transaction.executeWithoutResult(
        _ -> {
          ModelReferences.Found found =
              references
                  .lock(caller.team(), reference)
                  .orElseThrow(() -> references.notFound(caller.team(), reference));
          names.lock();
          String name = found.resolved().name();
          List<RegisteredVersion> all = versions.ofModel(found.entity().id());
          List<RegisteredVersion> named =
              all.stream().filter(version -> name == null || version.name().equals(name)).toList();
          named.forEach(ModelDeletions::requireNoAlias);
          if (name == null && !all.isEmpty()) {
            throw new ApiException(
                ErrorCode.MODEL_IN_USE,
                "the model is registered as %s; delete that version instead"
                    .formatted(all.getFirst().reference()));
          }
          named.forEach(version -> delete(caller.team(), version));
          if (named.size() == all.size()) {
            Optional<String> job = cluster.unfinishedJobReading(found.entity().id());
            if (job.isPresent()) {
              throw ApiException.inUse(ErrorCode.MODEL_IN_USE, job.get());
            }
            delete(found.entity());
          }
          models.forgetReferencesAfterCommit();
        });
  }

  private static void requireNoAlias(RegisteredVersion version) {
    if (!version.aliases().isEmpty()) {
      throw new ApiException(
          ErrorCode.VERSION_HAS_ALIAS,
          "%s has the alias %s; move or remove that first"
              .formatted(version.reference(), String.join(" and ", version.aliases())));
    }
  }

  private void delete(String team, RegisteredVersion version) {
    versions.delete(team, version.name(), version.version());
    names.setUpdatedAt(team, version.name(), clock.instant());
  }

  private void delete(ModelEntity model) {
    repository.delete(model);
    blobs.deleteAfterCommit(model.file());
    Transactions.afterCommit(() -> parsed.forget(model.file()));
  }

  @Override
  public void runOnce() {
    Instant now = clock.instant();
    for (UUID id : queries.expired(now)) {
      transaction.executeWithoutResult(
          _ ->
              repository
                  .findLockedById(id)
                  // It may have been imported again, or registered, before the lock was taken.
                  .filter(model -> model.expiresAt() != null && !model.expiresAt().isAfter(now))
                  .filter(_ -> cluster.unfinishedJobReading(id).isEmpty())
                  .ifPresent(
                      model -> {
                        models.forgetReferencesAfterCommit();
                        delete(model);
                      }));
    }
  }

  @Override
  protected void pause() throws InterruptedException {
    sleep(Duration.ofMinutes(1));
  }
}
