package dev.boostyard.service.registry;

import static dev.boostyard.service.models.Predictions.isSet;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.AliasChange;
import dev.boostyard.api.AliasRequest;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.ModelReference;
import dev.boostyard.api.Page;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.TokenNames;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.models.ServedModel;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.models.AliasStore;
import dev.boostyard.store.models.NameStore;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Sets, moves and removes aliases, and tells their history. */
@Service
class Aliases {
  private static final int MOST_PER_NAME = 64;

  /** More would be cut from the error's detail. */
  private static final int BREAKS_SHOWN = 5;

  private final Registry registry;
  private final Models models;
  private final NameStore names;
  private final AliasStore aliases;
  private final TokenNames tokens;
  private final TransactionTemplate transaction;
  private final Clock clock;

  Aliases(
      Registry registry,
      Models models,
      NameStore names,
      AliasStore aliases,
      TokenNames tokens,
      TransactionTemplate transaction,
      Clock clock) {
    this.registry = registry;
    this.models = models;
    this.names = names;
    this.aliases = aliases;
    this.tokens = tokens;
    this.transaction = transaction;
    this.clock = clock;
  }

  AliasChange set(Caller caller, String name, String alias, AliasRequest request) {
    registry.requireName(caller, name);
    var reference = requireAlias(name, alias);
    int version = request.version();
    // No alias may point to a model that cannot be read, and its callers find it parsed.
    ServedModel target = models.serve(caller, name + "@" + version);
    Optional<AliasChange> change = Optional.empty();
    // Reading models is too slow to do under the lock, so the alias may move meanwhile.
    while (change.isEmpty()) {
      Integer current = currentVersion(caller, reference, request.expectedVersion());
      if (current != null && !isSet(request.force())) {
        requireCompatible(caller, reference, models.serve(caller, name + "@" + current), target);
      }
      change = moveUnlessMoved(caller, reference, current, version, isSet(request.force()));
    }
    return change.get();
  }

  void remove(Caller caller, String name, String alias, @Nullable Integer expectedVersion) {
    Optional<AliasChange> change = Optional.empty();
    while (change.isEmpty()) {
      int current = registry.requireVersion(caller, name, alias).version();
      var reference = requireAlias(name, alias);
      requireExpected(reference, current, expectedVersion);
      change = moveUnlessMoved(caller, reference, current, null, false);
    }
  }

  Page<AliasChange> history(Caller caller, String name, @Nullable String alias, PageRequest page) {
    registry.requireName(caller, name);
    if (alias != null) {
      requireAlias(name, alias);
    }
    return page.page(
        aliases.history(
            caller.team(), name, alias, page.ordinalOr(Long.MAX_VALUE), page.limit().max()),
        AliasStore.NumberedChange::ordinal,
        AliasStore.NumberedChange::change);
  }

  private static ModelReference.Alias requireAlias(String name, String alias) {
    if (ModelReference.parse(name + "@" + alias).orElse(null)
        instanceof ModelReference.Alias valid) {
      return valid;
    }
    throw ApiException.invalid(
            "alias is '%s'; use up to 63 letters, digits, '.', '_' and '-', starting with a letter,"
                + " other than '%s'",
            alias, ModelReference.LATEST)
        .about("alias");
  }

  private @Nullable Integer currentVersion(
      Caller caller, ModelReference.Alias alias, @Nullable Integer expected) {
    Integer current = aliases.ofName(caller.team(), alias.name()).get(alias.alias());
    requireExpected(alias, requireNonNullElse(current, 0), expected);
    return current;
  }

  /** 0 stands for an alias that does not exist. */
  private static void requireExpected(
      ModelReference.Alias alias, int current, @Nullable Integer expected) {
    if (expected != null && expected != current) {
      throw new ApiException(
              ErrorCode.ALIAS_CHANGED,
              "expected_version is %d, but %s %s; see its history before you try again"
                  .formatted(
                      expected,
                      alias,
                      current == 0 ? "does not exist" : "points to version " + current))
          .about("expected_version");
    }
  }

  private void requireCompatible(
      Caller caller, ModelReference.Alias alias, ServedModel current, ServedModel target) {
    List<String> breaks =
        BreakingChanges.between(
            current, target, names.isCalledByPosition(caller.team(), alias.name()));
    if (!breaks.isEmpty()) {
      throw new ApiException(
              ErrorCode.INCOMPATIBLE_SIGNATURE,
              "moving %s from version %d to %d would break its callers, so it needs force: %s%s"
                  .formatted(
                      alias,
                      current.version(),
                      target.version(),
                      breaks.stream().limit(BREAKS_SHOWN).collect(Collectors.joining("; ")),
                      breaks.size() > BREAKS_SHOWN
                          ? "; and %d more".formatted(breaks.size() - BREAKS_SHOWN)
                          : ""))
          .about("force");
    }
  }

  /** Empty if the alias no longer points to {@code from}. Null stands for no alias. */
  private Optional<AliasChange> moveUnlessMoved(
      Caller caller,
      ModelReference.Alias alias,
      @Nullable Integer from,
      @Nullable Integer to,
      boolean forced) {
    String by = tokens.of(caller);
    return transaction.execute(
        _ -> {
          names.lock();
          Map<String, Integer> all = aliases.ofName(caller.team(), alias.name());
          if (!Objects.equals(all.get(alias.alias()), from)) {
            return Optional.empty();
          }
          if (from == null && all.size() >= MOST_PER_NAME) {
            throw ApiException.invalid(
                    "%s has %d aliases; remove one first", alias.name(), MOST_PER_NAME)
                .about("alias");
          }
          if (to != null) {
            registry.requireVersion(caller, alias.name(), to.toString());
          }
          var change =
              new AliasChange(
                  alias.name(),
                  alias.alias(),
                  from,
                  to,
                  forced,
                  by,
                  caller.tokenId().toString(),
                  clock.instant());
          if (!Objects.equals(from, to)) {
            aliases.apply(caller.team(), change);
            names.setUpdatedAt(caller.team(), alias.name(), change.changedAt());
            models.forgetReferencesAfterCommit();
          }
          return Optional.of(change);
        });
  }
}
