package dev.boostyard.service.models;

import static dev.boostyard.service.models.Predictions.isSet;

import com.google.common.io.ByteStreams;
import dev.boostyard.api.ImportOptions;
import dev.boostyard.api.Quantities;
import dev.boostyard.api.StoredModel;
import dev.boostyard.blobs.Draft;
import dev.boostyard.engine.Model;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.TokenNames;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.store.models.ModelEntity;
import dev.boostyard.store.models.ModelRepository;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Stores files that XGBoost wrote, as they are, and each team's only once. */
@Service
class ModelImports {
  /** A model is parsed in memory. */
  private static final long MAX_BYTES = Math.min(ParsedModels.CACHE_BYTES, 1L << 30);

  private static final Duration TEMPORARY_LIFE = Duration.ofHours(1);

  private final Models models;
  private final ModelRepository repository;
  private final Versions versions;
  private final TokenNames tokens;
  private final Blobs blobs;
  private final TransactionTemplate transaction;
  private final Clock clock;

  ModelImports(
      Models models,
      ModelRepository repository,
      Versions versions,
      TokenNames tokens,
      Blobs blobs,
      TransactionTemplate transaction,
      Clock clock) {
    this.models = models;
    this.repository = repository;
    this.versions = versions;
    this.tokens = tokens;
    this.blobs = blobs;
    this.transaction = transaction;
    this.clock = clock;
  }

  private record Outcome(ModelEntity model, boolean wasStored) {}

  StoredModel importFile(Caller caller, InputStream body, ImportOptions options)
      throws IOException {
    if (options.register() != null) {
      Versions.requireName("register", options.register());
      if (isSet(options.temporary())) {
        throw ApiException.invalid("a registered model cannot be temporary; leave one of them out")
            .about("temporary");
      }
    }
    Work.current().beginTransfer();
    try (Draft file = blobs.newDraft()) {
      file.append(ByteStreams.limit(body, MAX_BYTES + 1));
      if (file.size() > MAX_BYTES) {
        throw ApiException.tooLarge(
            "this service takes model files of up to " + Quantities.formatBytes(MAX_BYTES));
      }
      Model trees = ParsedModels.read(file.file(), file.size());
      Optional<Outcome> earlier = reuse(caller, file.contentHash(), options);
      Outcome outcome = earlier.isPresent() ? earlier.get() : store(caller, file, trees, options);
      return models.describe(outcome.model(), trees).toBuilder()
          .alreadyStored(outcome.wasStored())
          .build();
    }
  }

  private Optional<Outcome> reuse(Caller caller, String hash, ImportOptions options) {
    return transaction.execute(
        _ ->
            repository
                .findFirstByTeamAndFileHashAndExpiresAtIsNullOrderByOrdinal(caller.team(), hash)
                .or(() -> repository.findByTeamAndImportHash(caller.team(), hash))
                .map(
                    model -> {
                      if (model.expiresAt() != null) {
                        model.setExpiresAt(expiry(options));
                      }
                      register(caller, model, options);
                      return new Outcome(model, true);
                    }));
  }

  private Outcome store(Caller caller, Draft file, Model trees, ImportOptions options)
      throws IOException {
    StoredModel description = describe(file, trees);
    String format = Models.formatOf(file.file()).name();
    try {
      return blobs.commit(
          "models",
          List.of(file),
          stored -> {
            var model =
                new ModelEntity(caller.team(), description, stored.getFirst(), format, null);
            model.setExpiresAt(expiry(options));
            transaction.executeWithoutResult(
                _ -> register(caller, repository.saveAndFlush(model), options));
            return new Outcome(model, false);
          });
    } catch (DataIntegrityViolationException _) {
      return reuse(caller, description.contentHash(), options)
          .orElseThrow(() -> ApiException.busy("the same model was just imported and deleted"));
    }
  }

  private void register(Caller caller, ModelEntity model, ImportOptions options) {
    if (options.register() != null) {
      versions.register(caller.team(), options.register(), model.id(), tokens.of(caller));
    }
  }

  private @Nullable Instant expiry(ImportOptions options) {
    return isSet(options.temporary()) ? clock.instant().plus(TEMPORARY_LIFE) : null;
  }

  private StoredModel describe(Draft file, Model model) {
    Map<String, Object> parameters = new LinkedHashMap<>(Map.of("objective", model.objective()));
    model.treeParameters().ifPresent(kept -> parameters.putAll(kept.given()));
    return StoredModel.builder()
        .id(UUID.randomUUID().toString())
        .params(parameters)
        .rounds(model.rounds())
        .bestIteration(model.bestIteration().isPresent() ? model.bestIteration().getAsInt() : null)
        .sizeBytes(file.size())
        .contentHash(file.contentHash())
        .createdAt(clock.instant())
        .build();
  }
}
