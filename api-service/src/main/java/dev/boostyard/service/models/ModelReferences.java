package dev.boostyard.service.models;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.ModelReference;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Names;
import dev.boostyard.store.models.AliasStore;
import dev.boostyard.store.models.ModelEntity;
import dev.boostyard.store.models.ModelRepository;
import dev.boostyard.store.models.NameStore;
import dev.boostyard.store.models.VersionStore;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** The one place where an id, a version or an alias is turned into a model. */
@Component
public class ModelReferences {
  private final ModelRepository models;
  private final NameStore names;
  private final VersionStore versions;
  private final AliasStore aliases;

  ModelReferences(
      ModelRepository models, NameStore names, VersionStore versions, AliasStore aliases) {
    this.models = models;
    this.names = names;
    this.versions = versions;
    this.aliases = aliases;
  }

  /** A stored model, and how it was found. */
  record Found(ResolvedModel resolved, ModelEntity entity) {}

  Optional<Found> find(String team, String text) {
    return lookUp(team, text, models::findByTeamAndId);
  }

  /** Keeps the model from being deleted until the transaction ends. */
  Optional<Found> lock(String team, String text) {
    return lookUp(team, text, models::findLockedByTeamAndId);
  }

  private Optional<Found> lookUp(
      String team, String text, BiFunction<String, UUID, Optional<ModelEntity>> fetch) {
    Optional<ResolvedModel> resolved = resolve(team, text);
    while (resolved.isPresent()) {
      Optional<ModelEntity> entity = fetch.apply(team, resolved.get().id());
      if (entity.isPresent()) {
        return Optional.of(new Found(resolved.get(), entity.get()));
      }
      // An alias may just have moved on, and its former version been deleted.
      Optional<ResolvedModel> again = resolve(team, text);
      resolved = again.equals(resolved) ? Optional.empty() : again;
    }
    return Optional.empty();
  }

  private Optional<ResolvedModel> resolve(String team, String text) {
    return ModelReference.parse(text)
        .flatMap(
            reference ->
                switch (reference) {
                  case ModelReference.Id(UUID id) ->
                      Optional.of(new ResolvedModel(team, id, null, null));
                  case ModelReference.Named named ->
                      versions
                          .find(team, named)
                          .map(
                              row ->
                                  new ResolvedModel(team, row.model(), row.name(), row.version()));
                });
  }

  /** The refusal for text that stands for no model. It says what the name has, if there is one. */
  public ApiException notFound(String team, String text) {
    String name = text.split("@", 2)[0];
    Optional<NameStore.Row> known = Names.isValid(name) ? names.find(team, name) : Optional.empty();
    if (known.isEmpty()) {
      return ApiException.notFound(ErrorCode.MODEL_NOT_FOUND, text);
    }
    String choices =
        Stream.concat(
                aliases.ofName(team, name).keySet().stream(),
                Stream.of(ModelReference.LATEST, String.valueOf(known.get().latestVersion())))
            .map(choice -> name + "@" + choice)
            .collect(Collectors.joining(", "));
    return new ApiException(
        ErrorCode.MODEL_NOT_FOUND,
        "there is no model '%s'; give a version or an alias that the name has, such as %s"
            .formatted(text, choices));
  }
}
