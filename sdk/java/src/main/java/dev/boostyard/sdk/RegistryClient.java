package dev.boostyard.sdk;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.AliasChange;
import dev.boostyard.api.AliasCondition;
import dev.boostyard.api.AliasRequest;
import dev.boostyard.api.Comparison;
import dev.boostyard.api.ComparisonRequest;
import dev.boostyard.api.ModelVersion;
import dev.boostyard.api.RegisteredModel;
import dev.boostyard.api.RegistryQuery;
import dev.boostyard.api.RegistryUpdate;
import dev.boostyard.api.VersionRequest;
import java.util.List;

/**
 * The team's registered names, with their versions and aliases. {@link ModelClient} takes {@code
 * churn@3}, {@code churn@champion} and {@code churn@latest} wherever it takes an id.
 */
public final class RegistryClient {
  private final Rest rest;

  RegistryClient(Rest rest) {
    this.rest = rest;
  }

  /** All names, those that changed last first. */
  public List<RegisteredModel> list() {
    return list(RegistryQuery.builder().build());
  }

  public List<RegisteredModel> list(RegistryQuery query) {
    return rest.list("/registry" + Query.of(query), RegisteredModel.class);
  }

  public RegisteredModel get(String name) {
    return rest.get(route(name), RegisteredModel.class);
  }

  /** Changes a name's description or tags. */
  public RegisteredModel update(String name, RegistryUpdate update) {
    return rest.sendRepeatably("PATCH", route(name), update, RegisteredModel.class);
  }

  /** Makes a stored model the next version of a name, unless it already is one. */
  public ModelVersion register(String name, String model) {
    return register(name, VersionRequest.of(model));
  }

  /** The same, with a description and tags for the version. */
  public ModelVersion register(String name, VersionRequest request) {
    return rest.postRepeatably(route(name) + "/versions", request, ModelVersion.class);
  }

  /** A name's versions, the highest first. */
  public List<ModelVersion> versions(String name) {
    return rest.list(route(name) + "/versions", ModelVersion.class);
  }

  /** The version that a reference such as {@code churn@champion} stands for, with its lineage. */
  public ModelVersion version(String reference) {
    return rest.get(versionRoute(reference), ModelVersion.class);
  }

  /** Changes the description or tags of the version that a reference stands for. */
  public ModelVersion updateVersion(String reference, RegistryUpdate update) {
    return rest.sendRepeatably("PATCH", versionRoute(reference), update, ModelVersion.class);
  }

  /** Sets or moves an alias. If its answer is lost, this is not tried again. */
  public AliasChange setAlias(String name, String alias, AliasRequest request) {
    return rest.create(
        () -> Rest.withJson("PUT", rest.request(aliasRoute(name, alias)), request),
        AliasChange.class);
  }

  /**
   * Undoes an alias's last move, unless someone moves it meanwhile. A second call undoes the first.
   */
  public AliasChange rollBack(String name, String alias, boolean force) {
    AliasChange last =
        rest.stream(historyRoute(name, alias), AliasChange.class).findFirst().orElse(null);
    if (last == null || last.fromVersion() == null) {
      throw new BoostyardException(
          "%s@%s has not pointed to any earlier version".formatted(name, alias), null);
    }
    return setAlias(
        name,
        alias,
        new AliasRequest(last.fromVersion(), requireNonNullElse(last.toVersion(), 0), force));
  }

  public void deleteAlias(String name, String alias) {
    rest.delete(aliasRoute(name, alias));
  }

  /** The same, but only if the alias points to this version. */
  public void deleteAlias(String name, String alias, int expectedVersion) {
    rest.delete(aliasRoute(name, alias) + Query.of(new AliasCondition(expectedVersion)));
  }

  /** The changes to all of a name's aliases, newest first. */
  public List<AliasChange> history(String name) {
    return rest.list(route(name) + "/history", AliasChange.class);
  }

  /** The changes to one alias, newest first. */
  public List<AliasChange> history(String name, String alias) {
    return rest.list(historyRoute(name, alias), AliasChange.class);
  }

  /** Scores models on every row of a dataset, however long that takes. */
  public Comparison compare(ComparisonRequest request) {
    return rest.retries()
        .repeatable(
            () ->
                rest.read(
                    Rest.post(rest.patientRequest("/comparisons"), request), Comparison.class));
  }

  private static String route(String name) {
    return "/registry/" + Rest.escape(name);
  }

  private static String versionRoute(String reference) {
    String[] parts = reference.split("@", 2);
    if (parts.length < 2) {
      throw new IllegalArgumentException(
          "'%s' names no version; write it like churn@3".formatted(reference));
    }
    return route(parts[0]) + "/versions/" + Rest.escape(parts[1]);
  }

  private static String aliasRoute(String name, String alias) {
    return route(name) + "/aliases/" + Rest.escape(alias);
  }

  private static String historyRoute(String name, String alias) {
    return route(name) + "/history?alias=" + Rest.escape(alias);
  }
}
