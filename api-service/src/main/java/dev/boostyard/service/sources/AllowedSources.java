package dev.boostyard.service.sources;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.AllowedSource;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Page;
import dev.boostyard.blobs.Destination;
import dev.boostyard.blobs.Source;
import dev.boostyard.blobs.Sources;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.datasets.AllowedSourceEntity;
import dev.boostyard.store.datasets.AllowedSourceRepository;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;

/** Keeps each team's prefixes, and opens only what lies under them. */
@Service
public class AllowedSources {
  /** They travel with every assignment that reads registered data. */
  private static final int MOST_PER_TEAM = 100;

  private final AllowedSourceRepository grants;
  private final Sources sources;
  private final Clock clock;

  AllowedSources(AllowedSourceRepository grants, Sources sources, Clock clock) {
    this.grants = grants;
    this.sources = sources;
    this.clock = clock;
  }

  public List<String> prefixesOf(String team) {
    return grants.findByTeamOrderByOrdinal(team).stream().map(AllowedSourceEntity::prefix).toList();
  }

  public Source open(String team, String location) {
    return sources.open(location, prefixesOf(team));
  }

  public List<String> writablePrefixesOf(String team) {
    return grants.findByTeamOrderByOrdinal(team).stream()
        .filter(AllowedSourceEntity::isWritable)
        .map(AllowedSourceEntity::prefix)
        .toList();
  }

  /** Where one of the team's jobs may write. */
  public Destination destination(String team, String location, UUID job) {
    return sources.destination(location, writablePrefixesOf(team), job.toString());
  }

  /** Allowing a prefix again changes only whether it is writable, if that is given. */
  AllowedSource allow(String team, String prefix, @Nullable Boolean writable) {
    if (!Names.isValid(team)) {
      throw ApiException.invalid("team is '%s'; %s", team, Names.RULE);
    }
    String normal = Sources.normalise(prefix);
    List<String> present = prefixesOf(team);
    if (present.size() >= MOST_PER_TEAM && !present.contains(normal)) {
      throw ApiException.invalid("a team may have %d prefixes; allow a wider one", MOST_PER_TEAM);
    }
    try {
      boolean writes = requireNonNullElse(writable, false);
      return grants
          .save(new AllowedSourceEntity(team, normal, writes, clock.instant()))
          .description();
    } catch (DataIntegrityViolationException e) {
      AllowedSourceEntity known = grants.findByTeamAndPrefix(team, normal).orElseThrow(() -> e);
      if (writable == null) {
        return known.description();
      }
      known.setWritable(writable);
      return grants.save(known).description();
    }
  }

  Page<AllowedSource> list(String team, PageRequest page) {
    return page.newestFirst(grants, team, AllowedSourceEntity::description);
  }

  Page<AllowedSource> listAll(PageRequest page) {
    return page.page(
        grants.findByOrdinalLessThanOrderByOrdinalDesc(
            page.ordinalOr(Long.MAX_VALUE), page.limit()),
        AllowedSourceEntity::ordinal,
        AllowedSourceEntity::description);
  }

  AllowedSourceEntity find(String id) {
    return Names.id(id)
        .flatMap(grants::findById)
        .orElseThrow(() -> ApiException.notFound(ErrorCode.SOURCE_NOT_FOUND, id));
  }

  void withdraw(AllowedSourceEntity grant) {
    grants.deleteById(grant.id());
  }
}
