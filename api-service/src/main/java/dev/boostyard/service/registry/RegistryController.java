package dev.boostyard.service.registry;

import dev.boostyard.api.AliasChange;
import dev.boostyard.api.AliasCondition;
import dev.boostyard.api.AliasRequest;
import dev.boostyard.api.ModelVersion;
import dev.boostyard.api.Page;
import dev.boostyard.api.RegisteredModel;
import dev.boostyard.api.RegistryQuery;
import dev.boostyard.api.RegistryUpdate;
import dev.boostyard.api.VersionRequest;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Give models names, numbered versions and movable aliases. */
@RestController
@RequestMapping("/api/v1/registry")
@Tag(name = "Registry")
class RegistryController {
  private final Registry registry;
  private final Aliases aliases;

  RegistryController(Registry registry, Aliases aliases) {
    this.registry = registry;
    this.aliases = aliases;
  }

  /** Lists registered names, by default those that changed last first. */
  @GetMapping
  Page<RegisteredModel> listRegisteredModels(
      @RequestAttribute Caller caller,
      @QueryRecord RegistryQuery query,
      @QueryRecord PageRequest page) {
    return registry.list(caller, query, page);
  }

  /** Gets a name's description, tags and aliases. */
  @GetMapping("/{name}")
  RegisteredModel getRegisteredModel(@RequestAttribute Caller caller, @PathVariable String name) {
    return registry.get(caller, name);
  }

  /** Changes a name's description or tags. */
  @PatchMapping("/{name}")
  RegisteredModel updateRegisteredModel(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @RequestBody RegistryUpdate update) {
    return registry.update(caller, name, update);
  }

  /**
   * Makes a stored model the next version of a name, which may be new. If the model already is a
   * version of the name, the answer is that version.
   */
  @PostMapping("/{name}/versions")
  @ResponseStatus(HttpStatus.CREATED)
  ResponseEntity<ModelVersion> registerModel(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @RequestBody VersionRequest request) {
    ModelVersion version = registry.register(caller, name, request);
    return ResponseEntity.created(
            URI.create("/api/v1/registry/%s/versions/%d".formatted(name, version.version())))
        .body(version);
  }

  /** Lists a name's versions, the highest first. */
  @GetMapping("/{name}/versions")
  Page<ModelVersion> listModelVersions(
      @RequestAttribute Caller caller, @PathVariable String name, @QueryRecord PageRequest page) {
    return registry.listVersions(caller, name, page);
  }

  /**
   * Gets a version with its lineage.
   *
   * @param version a number, an alias or latest
   */
  @GetMapping("/{name}/versions/{version}")
  ModelVersion getModelVersion(
      @RequestAttribute Caller caller, @PathVariable String name, @PathVariable String version) {
    return registry.getVersion(caller, name, version);
  }

  /**
   * Changes a version's description or tags.
   *
   * @param version a number, an alias or latest
   */
  @PatchMapping("/{name}/versions/{version}")
  ModelVersion updateModelVersion(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @PathVariable String version,
      @RequestBody RegistryUpdate update) {
    return registry.updateVersion(caller, name, version, update);
  }

  /** Sets or moves an alias. Every replica follows within a second. */
  @PutMapping("/{name}/aliases/{alias}")
  AliasChange setAlias(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @PathVariable String alias,
      @RequestBody AliasRequest request) {
    return aliases.set(caller, name, alias, request);
  }

  /** Removes an alias. */
  @DeleteMapping("/{name}/aliases/{alias}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void deleteAlias(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @PathVariable String alias,
      @QueryRecord AliasCondition condition) {
    aliases.remove(caller, name, alias, condition.expectedVersion());
  }

  /**
   * Lists the changes to a name's aliases, newest first.
   *
   * @param alias only those to this alias
   */
  @GetMapping("/{name}/history")
  Page<AliasChange> listAliasChanges(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @RequestParam(required = false) @Nullable String alias,
      @QueryRecord PageRequest page) {
    return aliases.history(caller, name, alias, page);
  }
}
