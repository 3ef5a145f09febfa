package dev.boostyard.store.jobs;

import dev.boostyard.store.NameSet;
import jakarta.persistence.Embeddable;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How long a job's log is, and whose lines may still come. */
@Embeddable
public class LogState {
  private long logLines;
  private long[] logBytes = {};
  private NameSet openLogs = NameSet.NONE;
  private @Nullable Instant logsCloseAt;

  /** Takes the number of the next log line. The row's lock makes lines commit in this order. */
  public long nextLine() {
    return ++logLines;
  }

  /**
   * How many bytes each rank has logged, over all attempts. Ranks that are silent may be left off.
   */
  public long[] bytes() {
    return logBytes.clone();
  }

  public void setBytes(long[] byRank) {
    logBytes = byRank.clone();
  }

  /** The steps of an ended job whose last lines may still come. */
  public Set<String> openSteps(Instant now) {
    return logsCloseAt != null && now.isBefore(logsCloseAt) ? openLogs.all() : Set.of();
  }

  public void setOpenSteps(Set<String> steps, Instant closeAt) {
    openLogs = new NameSet(steps);
    logsCloseAt = steps.isEmpty() ? null : closeAt;
  }
}
