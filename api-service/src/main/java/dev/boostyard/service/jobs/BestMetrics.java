package dev.boostyard.service.jobs;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.boostyard.api.BestMetric;
import dev.boostyard.api.Curve;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.Score;
import dev.boostyard.engine.MetricDirection;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.jobs.journal.MetricReports;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.journal.JobJournal;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds jobs' best rounds. Open pages ask every second, so each round is read only once. */
final class BestMetrics {
  /** A new attempt may start the metrics afresh. */
  private record Attempt(UUID job, int number) {}

  /** The watched metric at its best and at its latest, in the first so many reports. */
  record Found(int reports, @Nullable BestMetric best, @Nullable BestMetric latest) {
    @Nullable Score scoreOf(JobEntity job, JobSpec spec) {
      boolean endsAtBest =
          spec.earlyStoppingRounds() != null && !Objects.equals(spec.keepAllRounds(), true);
      BestMetric end = endsAtBest ? best : latest;
      if (end == null || MetricReports.areCut(job)) {
        return null;
      }
      int direction = directionOf(end.metric());
      return new Score(
          end.set(), end.metric(), end.value(), end.round(), direction == 0 ? null : direction > 0);
    }
  }

  private static final Found NOTHING = new Found(0, null, null);

  private final JobJournal journal;
  private final Cache<Attempt, Found> byAttempt = Caffeine.newBuilder().maximumSize(10_000).build();

  BestMetrics(JobJournal journal) {
    this.journal = journal;
  }

  Found of(JobEntity job) {
    var attempt = new Attempt(job.id(), job.state().attempt().number());
    int reports = job.runsCode() ? job.gang().metricReports() : job.output().progress().round();
    Found found = requireNonNullElse(byAttempt.getIfPresent(attempt), NOTHING);
    if (found.reports() < reports) {
      // Users' code need not report the same metrics each time, so it has no part to skip.
      Found kept = job.runsCode() ? NOTHING : found;
      Work.current()
          .reserveAtLeast(journal.countMetrics(job.id(), kept.reports()) * Jobs.POINT_BYTES);
      found = extend(kept, reports, journal.curves(job.id(), kept.reports()));
      byAttempt.put(attempt, found);
    }
    return found;
  }

  private static Found extend(Found found, int reports, List<Curve> added) {
    BestMetric best = found.best();
    BestMetric latest = found.latest();
    if (!added.isEmpty()) {
      Curve curve = added.getLast();
      int direction = directionOf(curve.metric());
      for (int i = 0; i < Math.min(curve.values().size(), reports - found.reports()); i++) {
        Double value = curve.values().get(i);
        latest =
            value == null
                ? null
                : new BestMetric(curve.set(), curve.metric(), value, curve.rounds().get(i));
        if (latest != null
            && (best == null
                || direction == 0
                || direction * latest.value() > direction * best.value())) {
          best = latest;
        }
      }
    }
    return new Found(reports, best, latest);
  }

  /** 1 if higher is better, -1 if lower is, and 0 for a user's own metric. */
  private static int directionOf(String metric) {
    return MetricDirection.of(metric)
        .map(way -> way == MetricDirection.MAXIMIZE ? 1 : -1)
        .orElse(0);
  }
}
