package dev.boostyard.service.models;

import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.Excerpt;
import dev.boostyard.engine.Importance;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Table;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The meters of one registered version on this replica. */
final class VersionMeters {
  /** Of a wider model, those with the most total gain are watched. */
  static final int MOST_FEATURES = 100;

  /** A row's weight in the recent shares falls by the factor e over this many later rows. */
  private static final double RECENT_ROWS = 1_000;

  private static final Duration[] LATENCY_BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 100, 1_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** One feature's missing or unseen cells: how many there were in all, and lately. */
  private static final class Cells {
    long total;
    double recent;

    void add(long count, double decay, double weight) {
      total += count;
      recent = recent * decay + count * weight;
    }
  }

  private record Feature(int index, String name, Cells missing, Cells unseen) {}

  private final MeterRegistry registry;
  private final List<Meter> meters = new ArrayList<>();
  private final List<Feature> features = new ArrayList<>();
  private final Counter requests;
  private final Counter clientErrors;
  private final Counter serverErrors;
  private final Counter rows;
  private final Timer latency;
  private double recentRows;

  VersionMeters(ServedModel served, MeterRegistry registry) {
    this.registry = registry;
    Tags tags =
        Tags.of(
            "team", served.resolved().team(),
            "model", requireNonNull(served.name()),
            "version", String.valueOf(served.version()));
    requests = keep(registry.counter("boostyard.model.requests", tags));
    clientErrors = keep(registry.counter("boostyard.model.errors", tags.and("status", "4xx")));
    serverErrors = keep(registry.counter("boostyard.model.errors", tags.and("status", "5xx")));
    rows = keep(registry.counter("boostyard.model.rows", tags));
    latency =
        keep(
            Timer.builder("boostyard.model.latency")
                .tags(tags)
                .serviceLevelObjectives(LATENCY_BUCKETS)
                .register(registry));
    watchedFeatures(served.model()).forEach(index -> watch(served, index, tags));
  }

  private static IntStream watchedFeatures(Model model) {
    if (model.featureCount() <= MOST_FEATURES) {
      return IntStream.range(0, model.featureCount());
    }
    List<String> names = model.featureNames();
    return model.importance(Importance.TOTAL_GAIN).keySet().stream()
        .limit(MOST_FEATURES)
        .mapToInt(
            name ->
                names.isEmpty()
                    ? Integer.parseInt(name.substring("f".length()))
                    : names.indexOf(name));
  }

  private void watch(ServedModel served, int index, Tags ofVersion) {
    Field field = served.model().feature(index);
    var feature = new Feature(index, field.name(), new Cells(), new Cells());
    features.add(feature);
    Tags tags = ofVersion.and("feature", Excerpt.of(field.name()));
    Map<String, Double> training = served.trainingMissingShares();
    register(
        "missing",
        feature.missing(),
        tags,
        training == null ? null : training.getOrDefault(field.name(), 0.0));
    if (field.type() == ColumnType.CATEGORICAL) {
      register("unseen", feature.unseen(), tags, 0.0);
    }
  }

  private void register(String kind, Cells cells, Tags tags, @Nullable Double trainingShare) {
    String name = "boostyard.model." + kind;
    keep(
        FunctionCounter.builder(name + ".values", cells, this::total)
            .tags(tags)
            .register(registry));
    keep(
        Gauge.builder(name + ".ratio", cells, this::recentShare)
            .tags(tags.and("data", "served"))
            .register(registry));
    if (trainingShare != null) {
      keep(
          Gauge.builder(name + ".ratio", () -> trainingShare)
              .tags(tags.and("data", "training"))
              .register(registry));
    }
  }

  private <M extends Meter> M keep(M meter) {
    meters.add(meter);
    return meter;
  }

  private synchronized double total(Cells cells) {
    return (double) cells.total;
  }

  /** NaN until a row has come. */
  private synchronized double recentShare(Cells cells) {
    return cells.recent / recentRows;
  }

  void countRequest(long nanoseconds) {
    requests.increment();
    latency.record(nanoseconds, TimeUnit.NANOSECONDS);
  }

  void countError(int status) {
    (status < 500 ? clientErrors : serverErrors).increment();
  }

  /** The table's first columns are the model's features, in order, unless it is sparse. */
  void countValues(Table table, Map<String, Long> unseen) {
    double count = (double) table.rows();
    rows.increment(count);
    if (table.schema().isSparse()) {
      return; // Sparse rows leave out most features by design.
    }
    long[] missing =
        features.stream().mapToLong(feature -> missingCells(table, feature.index())).toArray();
    // As if the rows had come one at a time, with their missing cells spread evenly.
    double decay = Math.exp(-count / RECENT_ROWS);
    double weight = (1 - decay) / count;
    synchronized (this) {
      recentRows = recentRows * decay + count * weight;
      for (int i = 0; i < missing.length; i++) {
        Feature feature = features.get(i);
        feature.missing().add(missing[i], decay, weight);
        feature.unseen().add(unseen.getOrDefault(feature.name(), 0L), decay, weight);
      }
    }
  }

  private static long missingCells(Table table, int position) {
    long missing = 0;
    for (Chunk chunk : table.chunks()) {
      switch (chunk.columns().get(position)) {
        case Column.Numbers(float[] values) -> {
          for (float value : values) {
            missing += Float.isNaN(value) ? 1 : 0;
          }
        }
        case Column.Categories(int[] codes, List<String> _) -> {
          for (int code : codes) {
            missing += code == Column.Categories.MISSING ? 1 : 0;
          }
        }
      }
    }
    return missing;
  }

  void remove() {
    meters.forEach(registry::remove);
  }
}
