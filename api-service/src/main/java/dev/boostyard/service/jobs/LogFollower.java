package dev.boostyard.service.jobs;

import dev.boostyard.api.LogLine;
import dev.boostyard.service.access.Authenticator;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.JobJournal;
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

  /** Finds the lines that another replica has stored. */
  private static final Duration POLL = Duration.ofSeconds(1);

  /** Lines gather for this long, so that a chatty job costs each follower few queries. */
  private static final Duration GATHERING = Duration.ofMillis(100);

  /** Where lines go. */
  interface Sink {
    void write(LogLine line) throws IOException;

    /** Called before each wait. */
    void flush() throws IOException;
  }

  /** Why reading stopped. */
  enum Stop {
    /** The job has ended, and every line was read. */
    ENDED,
    /** Every line so far was read. */
    CAUGHT_UP,
    /** The service is stopping, or the reader's token has ended. */
    CUT_OFF
  }

  /** The lines of one step, or of all, that come after a line's number. */
  record Request(Caller caller, UUID job, @Nullable String step, long after, boolean follow) {}

  private final JobJournal journal;
  private final Authenticator authenticator;
  private final Wakeups wakeups;

  LogFollower(JobJournal journal, Authenticator authenticator, Wakeups wakeups) {
    this.journal = journal;
    this.authenticator = authenticator;
    this.wakeups = wakeups;
  }

  Stop read(Request request, Sink sink) throws IOException, InterruptedException {
    long last = request.after();
    long tokenChecked = System.nanoTime();
    try (var changes = wakeups.subscribe(new Wakeups.JobChanged(request.job()))) {
      while (!wakeups.isStopping()) {
        if (System.nanoTime() - tokenChecked > POLL.toNanos()) {
          if (!authenticator.ended(List.of(request.caller().tokenId())).isEmpty()) {
            break;
          }
          tokenChecked = System.nanoTime();
        }
        // Asked before reading, so that lines stored just before the end are not missed.
        JobJournal.LogEnd end =
            journal.logEnd(request.job()).orElse(new JobJournal.LogEnd(0, true));
        List<LogLine> lines =
            end.lastLine() > last
                ? journal.log(request.job(), request.step(), last, PAGE_LINES)
                : List.of();
        for (LogLine line : lines) {
          sink.write(line);
          last = line.number();
        }
        if (lines.size() < PAGE_LINES) {
          if (end.jobHasEnded() || !request.follow()) {
            return end.jobHasEnded() ? Stop.ENDED : Stop.CAUGHT_UP;
          }
          // Other steps' lines need not be searched again.
          last = Math.max(last, end.lastLine());
          sink.flush();
          if (!lines.isEmpty()) {
            Thread.sleep(GATHERING);
          }
          changes.await(POLL);
        }
      }
      return Stop.CUT_OFF;
    }
  }
}
