package dev.boostyard.service.warmup;

import static java.util.Objects.requireNonNull;

import dev.boostyard.service.home.Settings;
import dev.boostyard.service.models.AliasedModels;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Is part of readiness. Interpreted code answers a few hundred predictions a second, so a replica
 * first sends itself requests until it is fast, or its time is up.
 *
 * <p>That takes all processors for some seconds, which a laptop's service has no use for. So it
 * starts only if some alias is being served, or else once readiness is asked for.
 */
@Component
class WarmUp implements HealthIndicator {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

  private final Duration limit;
  private final AliasedModels aliased;
  private final Rehearsal rehearsal;
  private final Clock clock;
  private final AtomicBoolean hasBegun = new AtomicBoolean();

  /** Null until the ports are open. */
  private volatile @Nullable Instant deadline;

  private volatile boolean isOver;

  WarmUp(Settings settings, AliasedModels aliased, Rehearsal rehearsal, Clock clock) {
    this.clock = clock;
    this.limit = settings.warmUp();
    this.aliased = aliased;
    this.rehearsal = rehearsal;
  }

  @EventListener(ApplicationStartedEvent.class)
  void onStart() {
    deadline = clock.instant().plus(limit);
    if (hasTime() && aliased.exist()) {
      begin();
    }
  }

  @EventListener(ContextClosedEvent.class)
  void onStop() {
    isOver = true;
  }

  @Override
  public Health health() {
    if (deadline == null) {
      return Health.outOfService().build();
    }
    if (hasTime()) {
      begin();
      return Health.outOfService().build();
    }
    isOver = true; // For good, even if the clock is set back.
    return Health.up().build();
  }

  private boolean hasTime() {
    return !isOver && clock.instant().isBefore(requireNonNull(deadline));
  }

  private void begin() {
    if (!hasBegun.getAndSet(true)) {
      Thread.ofPlatform().daemon().name("warm-up").start(this::run);
    }
  }

  private void run() {
    try {
      preloadModels();
      Rehearsal.Round last = rehearsal.run(this::hasTime);
      LOG.info("Warmed up: {}", last);
    } catch (IOException | RuntimeException e) {
      if (!isOver) {
        LOG.warn("The warm-up failed, so the first predictions will be slow: {}", e.toString());
      }
    } finally {
      isOver = true;
    }
  }

  private void preloadModels() {
    try {
      aliased.preload(this::hasTime);
    } catch (RuntimeException e) {
      LOG.warn("A model that an alias points to could not be loaded: {}", e.toString());
    }
  }
}
