package dev.boostyard.store.jobs;

import dev.boostyard.store.NameSet;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import java.util.Set;
import org.hibernate.annotations.EmbeddedColumnNaming;
import org.jspecify.annotations.Nullable;

/** What the nodes of a job's current attempt are told, and what they have announced. */
@Embeddable
public class GangSetup {
  private @Nullable String secret;

  @Embedded
  @EmbeddedColumnNaming("tracker_%s")
  private @Nullable Tracker tracker;

  private boolean preparing;
  private NameSet joinedSites = NameSet.NONE;
  private int metricReports;
  private boolean roundsFromZero;

  /** Where rank 0 waits for its peers. */
  @Embeddable
  public record Tracker(String host, Integer port) {}

  void start(String secret, boolean runsCode) {
    this.secret = secret;
    preparing = runsCode;
    metricReports = 0;
    roundsFromZero = false;
  }

  void end(boolean isFinal) {
    secret = null;
    tracker = null;
    if (!isFinal) {
      joinedSites = NameSet.NONE;
    }
  }

  public @Nullable String secret() {
    return secret;
  }

  /** Code starts when it is told the tracker, so that is withheld until every node is prepared. */
  public @Nullable Tracker tracker() {
    return preparing ? null : tracker;
  }

  public void setTracker(Tracker tracker) {
    this.tracker = tracker;
  }

  public boolean isPreparing() {
    return preparing;
  }

  public void endPreparing() {
    preparing = false;
  }

  /** Those that have called the relay of the current attempt, or of the last. */
  public Set<String> joinedSites() {
    return joinedSites.all();
  }

  public void setJoinedSites(Set<String> joined) {
    joinedSites = new NameSet(joined);
  }

  /** How many times the attempt's code has reported metrics. */
  public int metricReports() {
    return metricReports;
  }

  public int nextMetricReport() {
    return ++metricReports;
  }

  /** Whether the attempt's code numbers its rounds from 0. */
  public boolean roundsFromZero() {
    return roundsFromZero;
  }

  public void setRoundsFromZero(boolean fromZero) {
    roundsFromZero = fromZero;
  }
}
