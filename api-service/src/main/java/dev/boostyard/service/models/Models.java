package dev.boostyard.service.models;

import dev.boostyard.api.ModelReference;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.StoredModel;
import dev.boostyard.engine.Importance;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.support.Recent;
import dev.boostyard.service.support.Transactions;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.models.ModelEntity;
import dev.boostyard.store.models.VersionStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Stored models, with the most used ones kept parsed. Each is named by a {@link ModelReference}.
 */
@Service
public class Models {
  private static final int IMPORTANCE_BYTES = 600;

  private record Key(String team, List<String> references) {}

  /** What prediction needs of a model's row. */
  private record Servable(
      ResolvedModel resolved,
      BlobRef file,
      @Nullable ReadOptions readOptions,
      @Nullable Map<String, Double> missingShares) {
    static Servable of(ModelReferences.Found found) {
      ModelEntity model = found.entity();
      return new Servable(
          found.resolved(), model.file(), model.description().readOptions(), model.missingShares());
    }
  }

  private final ModelReferences references;
  private final ParsedModels parsed;
  private final VersionStore versions;
  private final Recent<Key, Servable> recent;

  /** By team, a model that answers to every reference. */
  private final Map<String, Servable> unstored = new ConcurrentHashMap<>();

  Models(ModelReferences references, ParsedModels parsed, VersionStore versions) {
    this.references = references;
    this.parsed = parsed;
    this.versions = versions;
    recent =
        new Recent<>(key -> Optional.ofNullable(unstored.get(key.team())).or(() -> findFirst(key)));
  }

  private Optional<Servable> findFirst(Key key) {
    return key.references().stream()
        .flatMap(reference -> references.find(key.team(), reference).stream())
        .findFirst()
        .map(Servable::of);
  }

  /** Asks the database. An alias may move at any time, so go on with the result's id. */
  public ResolvedModel resolve(Caller caller, String reference) {
    return require(caller, reference).resolved();
  }

  public ModelEntity find(Caller caller, String reference) {
    return require(caller, reference).entity();
  }

  private ModelReferences.Found require(Caller caller, String reference) {
    return references
        .find(caller.team(), reference)
        .orElseThrow(() -> references.notFound(caller.team(), reference));
  }

  /** Keeps a model from being deleted until the current transaction ends. */
  public ModelEntity lock(Caller caller, String reference) {
    return references
        .lock(caller.team(), reference)
        .orElseThrow(() -> references.notFound(caller.team(), reference))
        .entity();
  }

  public StoredModel get(Caller caller, String reference) {
    ModelEntity model = find(caller, reference);
    return describe(model, parsed.get(model.file()));
  }

  /** With its importances. */
  StoredModel describe(ModelEntity model, Model trees) {
    // A split takes at least 32 bytes of the file, and each feature with one is in five maps.
    Work.current()
        .reserveAtLeast(
            Math.min(trees.featureCount(), model.file().size() / 32) * IMPORTANCE_BYTES);
    Map<String, Map<String, Double>> importances = new LinkedHashMap<>();
    for (Importance type : Importance.values()) {
      importances.put(type.id(), trees.importance(type));
    }
    return model.description().toBuilder()
        .versions(versions.ofModel(model.id()))
        .expiresAt(model.expiresAt())
        .defaultRounds(trees.defaultRounds())
        .importances(importances)
        .build();
  }

  public Model load(Caller caller, String reference) {
    return parsed.get(find(caller, reference).file());
  }

  /** Mostly without asking the database, which online prediction has no time for. */
  public ServedModel serve(Caller caller, String reference) {
    return serveFirst(caller, List.of(reference));
  }

  /** The same, for the first of several references that stands for a model. */
  public ServedModel serveFirst(Caller caller, List<String> candidates) {
    var key = new Key(caller.team(), candidates);
    try {
      return serve(key);
    } catch (UncheckedIOException _) {
      // Another replica may just have moved the alias, and deleted the version that it left.
      recent.forget(key);
      return serve(key);
    }
  }

  private ServedModel serve(Key key) {
    Servable found =
        recent
            .find(key)
            .orElseThrow(() -> references.notFound(key.team(), key.references().getFirst()));
    Model model = parsed.get(found.file());
    return new ServedModel(
        found.resolved(),
        model,
        found.file().size(),
        ServedModel.signatureOf(model, found.readOptions()),
        found.missingShares());
  }

  /**
   * Runs a task while this replica serves a model that is not stored, to a team that has no other.
   */
  public void whileServing(ResolvedModel as, Model model, Runnable task) {
    var file = new BlobRef(as.id().toString(), 0L, "");
    parsed.put(file, model);
    unstored.put(as.team(), new Servable(as, file, null, null));
    try {
      task.run();
    } finally {
      unstored.remove(as.team());
      recent.forgetAll();
      parsed.forget(file);
    }
  }

  /**
   * Makes this replica see the current transaction's change at once. Others take up to a second.
   */
  public void forgetReferencesAfterCommit() {
    Transactions.afterCommit(recent::forgetAll);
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
