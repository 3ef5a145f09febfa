package dev.boostyard.service.jobs;

import dev.boostyard.api.Trial;
import dev.boostyard.api.TrialPoint;
import dev.boostyard.api.TrialProgress;
import dev.boostyard.store.jobs.JobEntity;
import org.jspecify.annotations.Nullable;

/** Trials as users get them. Stored ones keep scores that are not finite, which JSON lacks. */
final class TrialViews {
  private TrialViews() {}

  /** Null unless the job is a search. */
  static @Nullable TrialProgress progressOf(JobEntity job) {
    TrialProgress stored = job.output().trials();
    return stored == null || stored.best() == null
        ? stored
        : new TrialProgress(stored.ended(), stored.total(), of(stored.best()));
  }

  static Trial of(Trial stored) {
    return new Trial(
        stored.number(),
        stored.status(),
        stored.params(),
        stored.metric(),
        stored.higherIsBetter(),
        finite(stored.score()),
        finite(stored.spread()),
        stored.scores().stream().map(TrialViews::finite).toList(),
        stored.rounds(),
        stored.curve().stream()
            .map(
                point ->
                    new TrialPoint(point.round(), finite(point.mean()), finite(point.spread())))
            .toList(),
        stored.work(),
        stored.seconds(),
        stored.error());
  }

  private static @Nullable Double finite(@Nullable Double value) {
    return value != null && Double.isFinite(value) ? value : null;
  }
}
