package dev.boostyard.service.home;

import dev.boostyard.blobs.Draft;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/**
 * Is down while the service refuses to store things for lack of room. It is no part of liveness or
 * readiness: a restart frees nothing, and deleting must stay within reach.
 */
@Component
class DiskHealth implements HealthIndicator {
  private final DatabaseRoom database;
  private final Home home;

  DiskHealth(DatabaseRoom database, Home home) {
    this.database = database;
    this.home = home;
  }

  @Override
  public Health health() {
    return (database.isShort() || !Draft.hasRoom(home.blobs(), 0) ? Health.down() : Health.up())
        .build();
  }
}
