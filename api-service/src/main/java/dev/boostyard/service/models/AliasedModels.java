package dev.boostyard.service.models;

import dev.boostyard.service.admission.Admission;
import dev.boostyard.service.admission.Work;
import dev.boostyard.store.models.AliasStore;
import dev.boostyard.store.models.ModelEntity;
import dev.boostyard.store.models.ModelRepository;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.springframework.stereotype.Component;

/** Parses the models that aliases point to, before their callers come. */
@Component
public class AliasedModels {
  private static final int MOST = 100;

  private final AliasStore aliases;
  private final ModelRepository models;
  private final ParsedModels parsed;
  private final Admission admission;

  AliasedModels(
      AliasStore aliases, ModelRepository models, ParsedModels parsed, Admission admission) {
    this.aliases = aliases;
    this.models = models;
    this.parsed = parsed;
    this.admission = admission;
  }

  public boolean exist() {
    return !aliases.models(1).isEmpty();
  }

  /**
   * Those of the names that changed last come first, until half the cache is full or time is up.
   */
  public void preload(BooleanSupplier hasTime) {
    long room = ParsedModels.CACHE_BYTES / 2;
    for (UUID id : aliases.models(MOST)) {
      ModelEntity model = models.findById(id).orElse(null);
      if (model != null && model.file().size() <= room && hasTime.getAsBoolean()) {
        room -= model.file().size();
        try (Work work = admission.open(model.team(), () -> false)) {
          work.bound().run(() -> parsed.get(model.file()));
        }
      }
    }
  }
}
