package dev.boostyard.service.registry;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.ModelReference;
import dev.boostyard.api.ModelVersion;
import dev.boostyard.api.Page;
import dev.boostyard.api.RegisteredModel;
import dev.boostyard.api.RegistryQuery;
import dev.boostyard.api.RegistryUpdate;
import dev.boostyard.api.VersionRequest;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.TokenNames;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.home.DatabaseRoom;
import dev.boostyard.service.models.ModelLists;
import dev.boostyard.service.models.ModelReferences;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.models.Orderings;
import dev.boostyard.service.models.Versions;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.models.AliasStore;
import dev.boostyard.store.models.NameStore;
import dev.boostyard.store.models.Notes;
import dev.boostyard.store.models.VersionStore;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** A team's names and their versions. */
@Service
class Registry {
  private final Models models;
  private final ModelReferences references;
  private final ModelLists lists;
  private final Versions registration;
  private final NameStore names;
  private final VersionStore versions;
  private final AliasStore aliases;
  private final TokenNames tokens;
  private final DatabaseRoom room;
  private final TransactionTemplate transaction;
  private final Clock clock;

  Registry(
      Models models,
      ModelReferences references,
      ModelLists lists,
      Versions registration,
      NameStore names,
      VersionStore versions,
      AliasStore aliases,
      TokenNames tokens,
      DatabaseRoom room,
      TransactionTemplate transaction,
      Clock clock) {
    this.models = models;
    this.references = references;
    this.lists = lists;
    this.registration = registration;
    this.names = names;
    this.versions = versions;
    this.aliases = aliases;
    this.tokens = tokens;
    this.room = room;
    this.transaction = transaction;
    this.clock = clock;
  }

  Page<RegisteredModel> list(Caller caller, RegistryQuery query, PageRequest page) {
    NoteRules.checkSearch(query);
    var ordering = Orderings.of(query.sort(), query.order(), NameStore.Key.NAME);
    List<NameStore.Row> rows =
        names.list(caller.team(), query, ordering, page.offset(), page.limit().max());
    Page<NameStore.Row> found =
        page.fitting(rows, row -> NoteRules.bytesOf(row.notes())).pageAtOffset(rows);
    Map<String, Map<String, Integer>> byName =
        aliases.ofNames(caller.team(), found.items().stream().map(NameStore.Row::name).toList());
    return new Page<>(
        found.items().stream()
            .map(row -> describe(row, byName.getOrDefault(row.name(), Map.of())))
            .toList(),
        found.nextPageToken());
  }

  RegisteredModel get(Caller caller, String name) {
    return describe(requireName(caller, name), aliases.ofName(caller.team(), name));
  }

  RegisteredModel update(Caller caller, String name, RegistryUpdate update) {
    room.require();
    return transaction.execute(
        _ -> {
          names.lock();
          names.setNotes(
              caller.team(), name, NoteRules.apply(update, requireName(caller, name).notes()));
          names.setUpdatedAt(caller.team(), name, clock.instant());
          return get(caller, name);
        });
  }

  ModelVersion register(Caller caller, String name, VersionRequest request) {
    Versions.requireName("name", name);
    Notes notes =
        NoteRules.apply(
            new RegistryUpdate(request.description(), request.tags(), null), Notes.NONE);
    String by = tokens.of(caller);
    room.require();
    int version =
        transaction.execute(
            _ ->
                registration.register(
                    caller.team(), name, models.lock(caller, request.model()).id(), by, notes));
    return getVersion(caller, name, String.valueOf(version));
  }

  Page<ModelVersion> listVersions(Caller caller, String name, PageRequest page) {
    requireName(caller, name);
    List<VersionStore.Row> rows =
        versions.list(caller.team(), name, page.ordinalOr(Long.MAX_VALUE), page.limit().max());
    return describe(rows, page);
  }

  /** {@code version} is a number, an alias or "latest". */
  ModelVersion getVersion(Caller caller, String name, String version) {
    List<VersionStore.Row> row = List.of(requireVersion(caller, name, version));
    return describe(row, new PageRequest(1, null)).items().stream()
        .findAny()
        .orElseThrow(() -> references.notFound(caller.team(), name + "@" + version));
  }

  ModelVersion updateVersion(Caller caller, String name, String version, RegistryUpdate update) {
    room.require();
    int number =
        transaction.execute(
            _ -> {
              names.lock();
              VersionStore.Row row = requireVersion(caller, name, version);
              versions.setNotes(
                  caller.team(), name, row.version(), NoteRules.apply(update, row.notes()));
              names.setUpdatedAt(caller.team(), name, clock.instant());
              return row.version();
            });
    return getVersion(caller, name, String.valueOf(number));
  }

  NameStore.Row requireName(Caller caller, String name) {
    return Optional.of(name)
        .filter(Names::isValid)
        .flatMap(valid -> names.find(caller.team(), valid))
        .orElseThrow(() -> ApiException.notFound(ErrorCode.MODEL_NOT_FOUND, name));
  }

  VersionStore.Row requireVersion(Caller caller, String name, String version) {
    String text = name + "@" + version;
    return ModelReference.parse(text)
        .flatMap(reference -> versions.find(caller.team(), (ModelReference.Named) reference))
        .orElseThrow(() -> references.notFound(caller.team(), text));
  }

  private static RegisteredModel describe(NameStore.Row row, Map<String, Integer> aliases) {
    return new RegisteredModel(
        row.name(),
        row.notes().description(),
        row.notes().tags(),
        row.latestVersion(),
        row.versionCount(),
        aliases,
        row.createdAt(),
        row.updatedAt());
  }

  private Page<ModelVersion> describe(List<VersionStore.Row> rows, PageRequest page) {
    return lists.describe(
        page.fitting(rows, row -> row.modelBytes() + NoteRules.bytesOf(row.notes()))
            .page(rows, VersionStore.Row::version, row -> row),
        VersionStore.Row::model,
        (row, model) ->
            new ModelVersion(
                row.name(),
                row.version(),
                model.versions().stream()
                    .filter(version -> version.name().equals(row.name()))
                    .flatMap(version -> version.aliases().stream())
                    .toList(),
                row.notes().description(),
                row.notes().tags(),
                row.createdBy(),
                row.createdAt(),
                model));
  }
}
