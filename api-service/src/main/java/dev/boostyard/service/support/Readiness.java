package dev.boostyard.service.support;

import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.boot.health.contributor.Status;
import org.springframework.stereotype.Component;

/** What /actuator/health/readiness says, for the other protocols' health checks. */
@Component
public class Readiness {
  private final HealthEndpoint health;

  Readiness(HealthEndpoint health) {
    this.health = health;
  }

  public boolean isReady() {
    var readiness = health.healthForPath("readiness");
    return readiness != null && readiness.getStatus().equals(Status.UP);
  }
}
