package dev.boostyard.cli.models;

import static java.util.stream.Collectors.joining;

import dev.boostyard.api.AliasChange;
import dev.boostyard.api.AliasRequest;
import dev.boostyard.api.ModelReference;
import dev.boostyard.api.ModelVersion;
import dev.boostyard.api.RegisteredModel;
import dev.boostyard.api.RegistryQuery;
import dev.boostyard.api.RegistryUpdate;
import dev.boostyard.api.VersionRequest;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.RegistryClient;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The subcommands of {@code boostyard models} that are about names, versions and aliases. */
abstract class RegistryCommands {
  private static RegistryClient registry() {
    return BoostyardClient.create().registry();
  }

  private static String pairs(Map<String, ?> entries) {
    return entries.entrySet().stream()
        .map(each -> each.getKey() + "=" + each.getValue())
        .collect(joining(", "));
  }

  private static Listing<RegisteredModel> nameTable() {
    return new Listing<RegisteredModel>()
        .column("NAME", RegisteredModel::name)
        .column("LATEST", RegisteredModel::latestVersion)
        .column("ALIASES", name -> pairs(name.aliases()))
        .column("UPDATED", RegisteredModel::updatedAt)
        .column("TAGS", name -> pairs(name.tags()))
        .column("DESCRIPTION", RegisteredModel::description);
  }

  private static Listing<ModelVersion> versionTable() {
    return new Listing<ModelVersion>()
        .column("VERSION", ModelVersion::reference)
        .column("ALIASES", version -> String.join(", ", version.aliases()))
        .column("CREATED", ModelVersion::createdAt)
        .column("BY", ModelVersion::createdBy)
        .column("DATASET", version -> version.model().datasetName())
        .column("CONTINUES", version -> ModelDetails.continued(version.model()))
        .column("METRICS", version -> ModelDetails.metrics(version.model()))
        .column("TAGS", version -> pairs(version.tags()))
        .column("DESCRIPTION", ModelVersion::description);
  }

  @Command(
      name = "register",
      description = "Make a stored model the next version of a name, and print that.")
  void register(
      @Parameters(index = "0", paramLabel = "MODEL") String model,
      @Parameters(index = "1", paramLabel = "NAME") String name,
      @Mixin NoteFlags notes,
      @Mixin JsonFlag json) {
    ModelVersion version =
        registry().register(name, new VersionRequest(model, notes.description, notes.tags));
    json.print(version, () -> System.out.println(version.reference()));
  }

  @Command(name = "names", description = "List registered names, those that changed last first.")
  void names(
      @Option(
              names = "--search",
              paramLabel = "TEXT",
              description = "In the name, the description or the tags.")
          @Nullable String search,
      @Option(
              names = "--tag",
              paramLabel = "KEY[=VALUE]",
              description = "Only those with this tag.")
          @Nullable List<String> tags,
      @Option(names = "--alias", paramLabel = "ALIAS", description = "Only those with this alias.")
          @Nullable String alias,
      @Option(names = "--sort", paramLabel = "KEY", description = "updated, created or name.")
          @Nullable String sort,
      @Option(names = "--order", paramLabel = "asc|desc") @Nullable String order,
      @Mixin JsonFlag json) {
    nameTable()
        .print(registry().list(new RegistryQuery(search, tags, alias, sort, order)), json.isSet());
  }

  @Command(name = "versions", description = "List a name's versions, the highest first.")
  void versions(@Parameters(paramLabel = "NAME") String name, @Mixin JsonFlag json) {
    versionTable().print(registry().versions(name), json.isSet());
  }

  @Command(
      name = "edit",
      description = "Change the description or the tags of a name or a version.")
  void edit(
      @Parameters(paramLabel = "NAME[@VERSION]") String target,
      @Mixin NoteFlags notes,
      @Option(names = "--remove-tag", paramLabel = "KEY") @Nullable List<String> removedTags,
      @Mixin JsonFlag json) {
    var update = new RegistryUpdate(notes.description, notes.tags, removedTags);
    if (target.contains("@")) {
      ModelVersion version = registry().updateVersion(target, update);
      json.print(version, () -> versionTable().print(List.of(version), System.out));
    } else {
      RegisteredModel name = registry().update(target, update);
      json.print(name, () -> nameTable().print(List.of(name), System.out));
    }
  }

  @Command(name = "alias", description = "Point an alias to a version.")
  void alias(
      @Parameters(index = "0", paramLabel = "NAME@VERSION") String target,
      @Parameters(index = "1", paramLabel = "ALIAS") String alias,
      @Option(
              names = "--expect",
              paramLabel = "VERSION",
              description = "Only if it points to this version now; 0 if it must be new.")
          @Nullable Integer expected,
      @Mixin ForceFlag force,
      @Mixin JsonFlag json) {
    if (!target.contains("@")) {
      throw CommandException.badUsage(
          "'%s' names no version; write it like churn@3".formatted(target));
    }
    RegistryClient registry = registry();
    ModelVersion version = registry.version(target);
    tell(
        registry.setAlias(
            version.name(), alias, new AliasRequest(version.version(), expected, force.isSet)),
        json);
  }

  @Command(name = "rollback", description = "Undo the last change to an alias.")
  void rollback(
      @Parameters(paramLabel = "NAME@ALIAS") String text,
      @Mixin ForceFlag force,
      @Mixin JsonFlag json) {
    ModelReference.Alias alias = aliasIn(text);
    tell(registry().rollBack(alias.name(), alias.alias(), force.isSet), json);
  }

  @Command(name = "unalias", description = "Remove an alias. Its callers then fail.")
  void unalias(
      @Parameters(paramLabel = "NAME@ALIAS") String text,
      @Option(
              names = "--expect",
              paramLabel = "VERSION",
              description = "Only if it points to this version now.")
          @Nullable Integer expected) {
    ModelReference.Alias alias = aliasIn(text);
    if (expected == null) {
      registry().deleteAlias(alias.name(), alias.alias());
    } else {
      registry().deleteAlias(alias.name(), alias.alias(), expected);
    }
    Display.standardError().say("alias " + alias + " is removed");
  }

  @Command(name = "history", description = "List the changes to a name's aliases, newest first.")
  void history(@Parameters(paramLabel = "NAME[@ALIAS]") String text, @Mixin JsonFlag json) {
    new Listing<AliasChange>()
        .column("TIME", AliasChange::changedAt)
        .column("ALIAS", AliasChange::alias)
        .column("FROM", AliasChange::fromVersion)
        .column("TO", AliasChange::toVersion)
        .column("BY", AliasChange::changedBy)
        .column("FORCED", change -> change.forced() ? "yes" : "no")
        .print(
            text.contains("@")
                ? registry().history(aliasIn(text).name(), aliasIn(text).alias())
                : registry().history(text),
            json.isSet());
  }

  private static ModelReference.Alias aliasIn(String text) {
    if (ModelReference.parse(text).orElse(null) instanceof ModelReference.Alias alias) {
      return alias;
    }
    throw CommandException.badUsage(
        "'%s' names no alias; write it like churn@champion".formatted(text));
  }

  private static void tell(AliasChange change, JsonFlag json) {
    String before =
        change.fromVersion() == null || change.fromVersion().equals(change.toVersion())
            ? ""
            : ", and no longer to " + change.fromVersion();
    json.print(
        change,
        () ->
            System.out.printf(
                "%s@%s points to version %d%s%n",
                change.name(), change.alias(), change.toVersion(), before));
  }

  /** What is noted of a name or a version. */
  static final class NoteFlags {
    @Option(names = "--description", paramLabel = "TEXT")
    @Nullable String description;

    @Option(names = "--tag", paramLabel = "KEY=VALUE", description = "Repeat it for more.")
    @Nullable Map<String, String> tags;
  }

  /** Waives the check of signatures. */
  static final class ForceFlag {
    @Option(names = "--force", description = "Even if the version's signature would break callers.")
    boolean isSet;
  }
}
