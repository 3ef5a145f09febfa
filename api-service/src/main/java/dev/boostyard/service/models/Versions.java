package dev.boostyard.service.models;

import dev.boostyard.api.RegisteredVersion;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Names;
import dev.boostyard.store.models.ModelRepository;
import dev.boostyard.store.models.NameStore;
import dev.boostyard.store.models.Notes;
import dev.boostyard.store.models.VersionStore;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Makes stored models versions of a name. */
@Service
public class Versions {
  private final Models models;
  private final ModelRepository repository;
  private final NameStore names;
  private final VersionStore versions;
  private final Clock clock;

  Versions(
      Models models,
      ModelRepository repository,
      NameStore names,
      VersionStore versions,
      Clock clock) {
    this.models = models;
    this.repository = repository;
    this.names = names;
    this.versions = versions;
    this.clock = clock;
  }

  /** Refuses a name that cannot be registered, as the value of this field. */
  public static void requireName(String field, String name) {
    if (!Names.isValid(name)) {
      throw ApiException.invalid("%s is '%s'; %s", field, name, Names.RULE).about(field);
    }
  }

  /**
   * Gives a model the name's next number in the current transaction, unless it already has one, and
   * returns that number.
   */
  public int register(String team, String name, UUID model, String by) {
    return register(team, name, model, by, Notes.NONE);
  }

  /** The same, with notes for a new version. */
  public int register(String team, String name, UUID model, String by, Notes notes) {
    repository.flush(); // The transaction may have made the model.
    repository.findLockedById(model).orElseThrow().setExpiresAt(null);
    names.lock();
    Optional<VersionStore.Row> earlier = versions.findByModel(team, name, model);
    if (earlier.isPresent()) {
      return earlier.get().version();
    }
    Instant now = clock.instant();
    int version = names.takeNextVersion(team, name, now);
    versions.add(team, name, version, model, notes, by, now);
    models.forgetReferencesAfterCommit();
    return version;
  }

  /** Such as churn@3, if the model is registered; of several, the one of the preferred name. */
  public Optional<String> referenceTo(UUID model, @Nullable String preferredName) {
    return versions.ofModel(model).stream()
        .min(Comparator.comparing(version -> !version.name().equals(preferredName)))
        .map(RegisteredVersion::reference);
  }
}
