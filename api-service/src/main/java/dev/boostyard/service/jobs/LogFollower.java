package dev.boostyard.service.jobs;

import dev.boostyard.api.LogLine;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.JobJournal;
import dev.boostyard.store.StepState;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads a job's log from the database, so that a slow reader holds up nobody but itself. */
@Component
class LogFollower {
  private static final int PAGE_LINES = 1000;
  private static final Duration SAFETY_POLL = Duration.ofSeconds(2);

  /** Where lines go. */
  interface Sink {
    void write(LogLine line) throws IOException;

    /** Called before each wait. */
    void flush() throws IOException;
  }

  /** Why reading stopped. */
  enum Stop {
    /** The step or job has ended, and every line was read. */
    ENDED,
    /** Every line so far was read. */
    CAUGHT_UP,
    SERVICE_STOPPING
  }

  private final Jobs jobs;
  private final JobJournal journal;
  private final Wakeups wakeups;

  LogFollower(Jobs jobs, JobJournal journal, Wakeups wakeups) {
    this.jobs = jobs;
    this.journal = journal;
    this.wakeups = wakeups;
  }

  /** Reads the lines of one rank, or of all, that come after the given line number. */
  Stop read(UUID job, @Nullable Integer rank, long after, boolean follow, Sink sink)
      throws IOException, InterruptedException {
    String step = rank == null ? null : StepState.nameOf(rank);
    long last = after;
    try (Wakeups.Subscription changes = wakeups.subscribe(new Wakeups.JobChanged(job))) {
      while (!wakeups.isStopping()) {
        // Asked before reading, so that lines stored just before the end are not missed.
        boolean ended =
            jobs.state(job)
                .map(
                    state ->
                        rank == null
                            ? state.status().isFinal()
                            : state.steps().get(rank).status().isFinal())
                .orElse(true);
        List<LogLine> lines = journal.log(job, step, last, PAGE_LINES);
        for (LogLine line : lines) {
          sink.write(line);
          last = line.number();
        }
        if (lines.size() < PAGE_LINES) {
          if (ended || !follow) {
            return ended ? Stop.ENDED : Stop.CAUGHT_UP;
          }
          sink.flush();
          changes.await(SAFETY_POLL);
        }
      }
      return Stop.SERVICE_STOPPING;
    }
  }
}
