package dev.boostyard.service.models;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.boostyard.engine.data.Table;
import dev.boostyard.service.errors.Problems;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Tells Prometheus how each registered version is used. Requests by id are not counted here. */
@Component
public class PredictionMetrics {
  /** With {@link VersionMeters#MOST_FEATURES}, this bounds the number of time series. */
  private static final int MOST_VERSIONS = 200;

  private static final Duration FORGOTTEN_AFTER = Duration.ofDays(1);

  private final MeterRegistry registry;
  private final Cache<ResolvedModel, VersionMeters> versions =
      Caffeine.newBuilder()
          .maximumSize(MOST_VERSIONS)
          .expireAfterAccess(FORGOTTEN_AFTER)
          .<ResolvedModel, VersionMeters>evictionListener(
              (_, meters, _) -> requireNonNull(meters).remove())
          .build();

  PredictionMetrics(MeterRegistry registry) {
    this.registry = registry;
  }

  <T> T measure(ServedModel served, Supplier<T> prediction) {
    if (served.name() == null) {
      return prediction.get();
    }
    VersionMeters meters = metersOf(served);
    long start = System.nanoTime();
    try {
      return prediction.get();
    } catch (RuntimeException e) {
      meters.countError(Problems.of(e).status());
      throw e;
    } finally {
      meters.countRequest(System.nanoTime() - start);
    }
  }

  /** {@code unseen} has the number of such cells by feature. */
  void countValues(ServedModel served, Table rows, Map<String, Long> unseen) {
    if (served.name() != null) {
      metersOf(served).countValues(rows, unseen);
    }
  }

  /** Removes a version's meters. */
  public void forget(ResolvedModel version) {
    Optional.ofNullable(versions.asMap().remove(version)).ifPresent(VersionMeters::remove);
  }

  private VersionMeters metersOf(ServedModel served) {
    return versions.get(served.resolved(), _ -> new VersionMeters(served, registry));
  }
}
