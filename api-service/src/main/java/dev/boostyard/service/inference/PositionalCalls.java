package dev.boostyard.service.inference;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.boostyard.service.errors.Failures;
import dev.boostyard.service.models.ResolvedModel;
import dev.boostyard.store.models.NameStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/**
 * Notes which names are called with features by position. For those callers, a version whose
 * features are in another order would give wrong scores, so an alias may not move to one unforced.
 */
@Component
class PositionalCalls {
  private static final Logger LOG = LoggerFactory.getLogger(PositionalCalls.class);

  private final NameStore names;
  private final Cache<ResolvedModel, Boolean> noted =
      Caffeine.newBuilder().maximumSize(10_000).build();

  PositionalCalls(NameStore names) {
    this.names = names;
  }

  void note(ResolvedModel model) {
    if (model.name() == null || noted.asMap().putIfAbsent(model, true) != null) {
      return;
    }
    try {
      if (!names.isCalledByPosition(model.team(), model.name())) {
        names.setCalledByPosition(model.team(), model.name());
      }
    } catch (DataAccessException e) {
      noted.invalidate(model); // The prediction stands, and the next one tries again.
      Failures.log(LOG, "A call by position could not be noted", e);
    }
  }
}
