package dev.boostyard.service.models;

import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.boostyard.api.ModelQuery;
import dev.boostyard.api.Page;
import dev.boostyard.api.RegisteredVersion;
import dev.boostyard.api.StoredModel;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.models.ModelEntity;
import dev.boostyard.store.models.ModelQueries;
import dev.boostyard.store.models.ModelRepository;
import dev.boostyard.store.models.VersionStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.springframework.stereotype.Service;

/** Lists stored models, without their importances. */
@Service
public class ModelLists {
  /** Times outside these years are mistakes, and PostgreSQL refuses some of them. */
  private static final Range<Instant> TIMES =
      Range.closed(Instant.parse("0001-01-01T00:00:00Z"), Instant.parse("9999-12-31T23:59:59Z"));

  private final ModelQueries queries;
  private final ModelRepository repository;
  private final VersionStore versions;

  ModelLists(ModelQueries queries, ModelRepository repository, VersionStore versions) {
    this.queries = queries;
    this.repository = repository;
    this.versions = versions;
  }

  Page<StoredModel> list(Caller caller, ModelQuery query, PageRequest page) {
    if (query.since() != null && !TIMES.contains(query.since())) {
      throw ApiException.invalid("since is %s; choose a year from 1 to 9999", query.since())
          .about("since");
    }
    var ordering = Orderings.of(query.sort(), query.order(), ModelQueries.Key.JOB);
    // Pages by ordinal neither skip nor repeat a model while others are added and deleted.
    boolean byOrdinal = ordering.key() == ModelQueries.Key.CREATED && !ordering.ascending();
    List<ModelQueries.Match> matches =
        queries.find(
            caller.team(),
            query,
            ordering,
            byOrdinal ? page.ordinalOr(Long.MAX_VALUE) : Long.MAX_VALUE,
            byOrdinal ? 0 : page.offset(),
            page.limit().max());
    PageRequest fitting = page.fitting(matches, ModelQueries.Match::bytes);
    Page<ModelQueries.Match> found =
        byOrdinal
            ? fitting.page(matches, ModelQueries.Match::ordinal, match -> match)
            : fitting.pageAtOffset(matches);
    return describe(found, ModelQueries.Match::id, (_, model) -> model);
  }

  /** Makes an item of each row and its model. One whose model has just been deleted is left out. */
  public <R, T> Page<T> describe(
      Page<R> rows, Function<R, UUID> modelOf, BiFunction<R, StoredModel, T> item) {
    List<UUID> ids = rows.items().stream().map(modelOf).toList();
    Map<UUID, List<RegisteredVersion>> registered = versions.ofModels(ids);
    Map<UUID, ModelEntity> models = Maps.uniqueIndex(repository.findAllById(ids), ModelEntity::id);
    List<T> items = new ArrayList<>();
    for (R row : rows.items()) {
      ModelEntity model = models.get(modelOf.apply(row));
      if (model != null) {
        List<RegisteredVersion> own = registered.getOrDefault(model.id(), List.of());
        items.add(item.apply(row, model.description().toBuilder().versions(own).build()));
      }
    }
    return new Page<>(items, rows.nextPageToken());
  }
}
