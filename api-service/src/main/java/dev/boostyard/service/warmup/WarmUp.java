package dev.boostyard.service.warmup;

import dev.boostyard.service.models.AliasedModels;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.stereotype.Component;
import org.springframework.context.event.ContextClosedEvent;
import java.time.Duration;
import org.springframework.context.event.EventListener;
import org.springframework.boot.health.contributor.HealthIndicator;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import dev.boostyard.service.home.Settings;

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
  private final AtomicBoolean hasBegun = new AtomicBoolean();
  private volatile boolean isListening;
  private volatile long deadline;
  private volatile boolean isOver;

  WarmUp(Settings settings, AliasedModels aliased, Rehearsal rehearsal) {
    this.limit = settings.warmUp();
    this.aliased = aliased;
    this.rehearsal = rehearsal;
  }

  @EventListener(ApplicationStartedEvent.class)
  void onStart() {
    deadline = System.nanoTime() + limit.toNanos();
    isListening = true;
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
    if (isListening && hasTime()) {
      begin();
    }
    return (!isListening || hasTime() ? Health.outOfService() : Health.up()).build();
  }

  private boolean hasTime() {
    return !isOver && deadline - System.nanoTime() > 0;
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
