package dev.boostyard.service.models;

import com.google.common.io.ByteStreams;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Page;
import dev.boostyard.api.Quantities;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.StoredModel;
import dev.boostyard.blobs.Draft;
import dev.boostyard.engine.Importance;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.support.Recent;
import dev.boostyard.service.support.Transactions;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.RowSizes;
import dev.boostyard.store.models.ModelEntity;
import dev.boostyard.store.models.ModelRepository;
import dev.boostyard.store.queue.ClusterQueries;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Stored models, with the most used ones kept parsed. */
@Service
public class Models {
  /** A model is parsed in memory. */
  private static final long MAX_IMPORT_BYTES = Math.min(ParsedModels.CACHE_BYTES, 1L << 30);

  private static final int IMPORTANCE_BYTES = 600;

  private record Key(String team, String id) {}

  private record Found(BlobRef file, @Nullable ReadOptions readOptions) {
    static Found of(ModelEntity model) {
      return new Found(model.file(), model.description().readOptions());
    }
  }

  private final RowSizes sizes;
  private final ParsedModels parsed;
  private final Recent<Key, Found> recent;
  private final ModelRepository models;
  private final ClusterQueries cluster;
  private final Blobs blobs;
  private final Clock clock;

  Models(
      ModelRepository models,
      ClusterQueries cluster,
      Blobs blobs,
      Clock clock,
      ParsedModels parsed,
      RowSizes sizes) {
    this.sizes = sizes;
    this.parsed = parsed;
    this.models = models;
    this.cluster = cluster;
    this.blobs = blobs;
    this.clock = clock;
    recent =
        new Recent<>(
            key ->
                Names.id(key.id())
                    .flatMap(id -> models.findByTeamAndId(key.team(), id))
                    .map(Found::of));
  }

  /** Stores a file that XGBoost wrote, as it is. */
  public StoredModel importFile(Caller caller, InputStream body) throws IOException {
    Work.current().beginTransfer();
    try (Draft file = blobs.newDraft()) {
      file.append(ByteStreams.limit(body, MAX_IMPORT_BYTES + 1));
      if (file.size() > MAX_IMPORT_BYTES) {
        throw ApiException.tooLarge(
            "this service takes model files of up to " + Quantities.formatBytes(MAX_IMPORT_BYTES));
      }
      Model model = ParsedModels.read(file.file(), file.size());
      Integer best = model.bestIteration().isPresent() ? model.bestIteration().getAsInt() : null;
      StoredModel description =
          new StoredModel(
              UUID.randomUUID().toString(),
              null,
              null,
              null,
              null,
              null,
              null,
              null,
              parametersOf(model),
              model.rounds(),
              best,
              null,
              Map.of(),
              null,
              file.size(),
              file.contentHash(),
              clock.instant());
      String format = formatOf(file.file()).name();
      blobs.commit(
          "models",
          List.of(file),
          stored ->
              models.save(new ModelEntity(caller.team(), description, stored.getFirst(), format)));
      return withImportances(description, model);
    }
  }

  private static Map<String, Object> parametersOf(Model model) {
    Map<String, Object> parameters = new LinkedHashMap<>(Map.of("objective", model.objective()));
    model.treeParameters().ifPresent(kept -> parameters.putAll(kept.given()));
    return parameters;
  }

  public StoredModel get(Caller caller, String id) {
    ModelEntity model = find(caller, id);
    Model trees = parsed.get(model.file());
    // A split takes at least 32 bytes of the file, and each feature with one is in five maps.
    Work.current()
        .reserveAtLeast(
            Math.min(trees.featureCount(), model.file().size() / 32) * IMPORTANCE_BYTES);
    return withImportances(model.description(), trees);
  }

  public Model load(Caller caller, String id) {
    return parsed.get(find(caller, id).file());
  }

  /** Mostly without asking the database, which online prediction has no time for. */
  public ServedModel serve(Caller caller, String id) {
    Found found =
        recent
            .find(new Key(caller.team(), id))
            .orElseThrow(() -> ApiException.notFound(ErrorCode.MODEL_NOT_FOUND, id));

    return ServedModel.of(id, parsed.get(found.file()), found.file().size(), found.readOptions());
  }

  public Page<StoredModel> list(Caller caller, PageRequest page) {
    return page.fitting(sizes.ofModels(caller.team()))
        .newestFirst(models, caller.team(), ModelEntity::description);
  }

  /** Keeps a model from being deleted until the current transaction ends. */
  public ModelEntity lock(Caller caller, String id) {
    return Names.id(id)
        .flatMap(uuid -> models.findLockedByTeamAndId(caller.team(), uuid))
        .orElseThrow(() -> ApiException.notFound(ErrorCode.MODEL_NOT_FOUND, id));
  }

  @Transactional
  public void delete(Caller caller, String id) {
    ModelEntity model = lock(caller, id);
    cluster
        .unfinishedJobReading(model.id())
        .ifPresent(
            job -> {
              throw ApiException.inUse(ErrorCode.MODEL_IN_USE, job);
            });
    models.delete(model);
    blobs.deleteAfterCommit(model.file());
    Transactions.afterCommit(
        () -> {
          recent.forgetAll();
          parsed.forget(model.file());
        });
  }

  public ModelEntity find(Caller caller, String id) {
    return Names.id(id)
        .flatMap(uuid -> models.findByTeamAndId(caller.team(), uuid))
        .orElseThrow(() -> ApiException.notFound(ErrorCode.MODEL_NOT_FOUND, id));
  }

  private static StoredModel withImportances(StoredModel stored, Model model) {
    Map<String, Map<String, Double>> importances = new LinkedHashMap<>();
    for (Importance type : Importance.values()) {
      importances.put(type.id(), model.importance(type));
    }
    return new StoredModel(
        stored.id(),
        stored.job(),
        stored.jobId(),
        stored.label(),
        stored.dataset(),
        stored.datasetName(),
        stored.datasetHash(),
        stored.readOptions(),
        stored.params(),
        stored.rounds(),
        stored.bestIteration(),
        model.defaultRounds(),
        stored.metrics(),
        importances,
        stored.sizeBytes(),
        stored.contentHash(),
        stored.createdAt());
  }

  /** In UBJSON, the opening brace is followed by a letter: the type of the first key's length. */
  public static ModelFormat formatOf(Path validModel) throws IOException {
    try (InputStream bytes = Files.newInputStream(validModel)) {
      return bytes.read() == '{' && Character.isLetter(bytes.read())
          ? ModelFormat.UBJSON
          : ModelFormat.JSON;
    }
  }
}
