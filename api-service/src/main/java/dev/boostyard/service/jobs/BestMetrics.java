package dev.boostyard.service.jobs;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.boostyard.api.BestMetric;
import dev.boostyard.engine.MetricDirection;
import dev.boostyard.service.admission.Work;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.journal.JobJournal;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds jobs' best rounds. Open pages ask every second, so each round is read only once. */
final class BestMetrics {
  /** A new attempt may start the metrics afresh. */
  private record Attempt(UUID job, int number) {}

  private record Scanned(int rounds, @Nullable BestMetric best) {}

  private static final Scanned NOTHING = new Scanned(0, null);

  private final JobJournal journal;
  private final Cache<Attempt, Scanned> byAttempt =
      Caffeine.newBuilder().maximumSize(10_000).build();

  BestMetrics(JobJournal journal) {
    this.journal = journal;
  }

  @Nullable BestMetric of(JobEntity job) {
    var attempt = new Attempt(job.id(), job.state().attempt().number());
    int rounds = job.runsCode() ? job.gang().metricReports() : job.output().progress().round();
    Scanned scanned = requireNonNullElse(byAttempt.getIfPresent(attempt), NOTHING);
    if (scanned.rounds() < rounds) {
      // Users' code need not report the same metrics each time, so it has no part to skip.
      Scanned kept = job.runsCode() ? NOTHING : scanned;
      Work.current()
          .reserveAtLeast(journal.countMetrics(job.id(), kept.rounds()) * Jobs.METRIC_BYTES);
      scanned = extend(kept, rounds, journal.metrics(job.id(), kept.rounds()));
      byAttempt.put(attempt, scanned);
    }
    return scanned.best();
  }

  private static Scanned extend(
      Scanned scanned, int rounds, Map<String, Map<String, List<@Nullable Double>>> newRounds) {
    BestMetric best = scanned.best();
    if (!newRounds.isEmpty()) {
      var set = List.copyOf(newRounds.entrySet()).getLast();
      var curve = List.copyOf(set.getValue().entrySet()).getLast();
      int direction = directionOf(curve.getKey());
      for (int i = 0; i < Math.min(curve.getValue().size(), rounds - scanned.rounds()); i++) {
        Double value = curve.getValue().get(i);
        if (value != null
            && (best == null || direction == 0 || direction * value > direction * best.value())) {
          best = new BestMetric(set.getKey(), curve.getKey(), value, scanned.rounds() + i + 1);
        }
      }
    }
    return new Scanned(rounds, best);
  }

  /** 1 if higher is better, -1 if lower is, and 0 for a user's own metric. */
  private static int directionOf(String metric) {
    return MetricDirection.of(metric)
        .map(way -> way == MetricDirection.MAXIMIZE ? 1 : -1)
        .orElse(0);
  }
}
