package dev.boostyard.service.warmup;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import dev.boostyard.engine.Model;
import dev.boostyard.service.access.Authenticator;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.models.PredictionMetrics;
import dev.boostyard.service.models.ResolvedModel;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Predicts through the service's own port, as callers will, from a sample model. The team and the
 * token exist only in this process, and nothing is stored.
 */
@Component
class Rehearsal {
  private static final Logger LOG = LoggerFactory.getLogger(Rehearsal.class);

  /** No real team can have this name. */
  private static final String TEAM = "(warm-up)";

  /** The compiler is what the warm-up waits for, so it keeps half of the processors. */
  private static final int CONNECTIONS =
      Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 4);

  private static final int ROUND_REQUESTS = 1_200;

  /** A replica should hold 2,000 a second. Its callers' models may be larger than the sample. */
  private static final int ENOUGH_PER_SECOND = 6_000;

  private static final Duration ENOUGH_P99 = Duration.ofMillis(10);
  private static final int FAST_ROUNDS = 3;

  /** How fast some requests were answered. */
  record Round(long perSecond, Duration p99) {
    boolean isFast() {
      return perSecond >= ENOUGH_PER_SECOND && p99.compareTo(ENOUGH_P99) <= 0;
    }

    @Override
    public String toString() {
      return "%d predictions a second, with a p99 of %d ms".formatted(perSecond, p99.toMillis());
    }
  }

  private final Authenticator authenticator;
  private final Models models;
  private final PredictionMetrics metrics;
  private final MeterRegistry meters;
  private final OwnPort port;

  Rehearsal(
      Authenticator authenticator,
      Models models,
      PredictionMetrics metrics,
      MeterRegistry meters,
      OwnPort port) {
    this.authenticator = authenticator;
    this.models = models;
    this.metrics = metrics;
    this.meters = meters;
    this.port = port;
  }

  /** Runs until several rounds in a row are fast, or time is up. Returns the last round. */
  Round run(BooleanSupplier hasTime) throws IOException {
    Model model = SampleRequests.model();
    var as = new ResolvedModel(TEAM, UUID.randomUUID(), SampleRequests.NAME, 1);
    var last = new AtomicReference<>(new Round(0, Duration.ZERO));
    try {
      authenticator.withOwnToken(
          TEAM,
          token ->
              models.whileServing(
                  as, model, () -> repeat(SampleRequests.of(model, token), hasTime, last::set)));
    } finally {
      metrics.forget(as);
      forgetRequestTimes();
    }
    return requireNonNull(last.get());
  }

  private void repeat(List<byte[]> requests, BooleanSupplier hasTime, Consumer<Round> onRound) {
    try (var threads =
        Executors.newFixedThreadPool(CONNECTIONS, Thread.ofPlatform().daemon().factory())) {
      for (int fast = 0; fast < FAST_ROUNDS && hasTime.getAsBoolean(); ) {
        long start = System.nanoTime();
        List<Future<long[]>> sent =
            Stream.generate(() -> threads.submit(() -> send(requests, hasTime)))
                .limit(CONNECTIONS)
                .toList();
        long[] times =
            sent.stream()
                .map(Futures::getUnchecked)
                .flatMapToLong(LongStream::of)
                .sorted()
                .toArray();
        if (times.length == ROUND_REQUESTS) {
          var round =
              new Round(
                  times.length * TimeUnit.SECONDS.toNanos(1) / (System.nanoTime() - start),
                  Duration.ofNanos(times[times.length * 99 / 100]));
          fast = round.isFast() ? fast + 1 : 0;
          LOG.debug("A round of the warm-up: {}", round);
          onRound.accept(round);
        }
      }
    }
  }

  /** Returns each request's nanoseconds. */
  private long[] send(List<byte[]> requests, BooleanSupplier hasTime) throws IOException {
    LongStream.Builder times = LongStream.builder();
    try (OwnPort.Connection connection = port.connect()) {
      for (int i = 0; i < ROUND_REQUESTS / CONNECTIONS && hasTime.getAsBoolean(); i++) {
        long start = System.nanoTime();
        connection.exchange(requests.get(i % requests.size()));
        times.add(System.nanoTime() - start);
      }
    }
    return times.build().toArray();
  }

  /** Or these slow requests would pass for users'. The meters are made again at the next one. */
  private void forgetRequestTimes() {
    for (Meter meter : meters.getMeters()) {
      String uri = String.valueOf(meter.getId().getTag("uri"));
      if (uri.endsWith("/predict") || uri.endsWith("/infer")) {
        meters.remove(meter);
      }
    }
  }
}
