package dev.boostyard.service.jobs.journal;

import dev.boostyard.api.LogLine;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.store.jobs.JobRepository;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads a job's log from the database, so that a slow reader holds up nobody but itself. */
@Component
public class LogFollower {
  private static final int FIRST_PAGE_LINES = 100;
  private static final int MOST_PAGE_LINES = 1000;

  /** About how much text a page holds, which stays in memory for as long as its reader takes. */
  private static final int PAGE_CHARACTERS = 1 << 16;

  /** How often the sink of a quiet log is flushed, which finds a reader that has gone. */
  private static final Duration KEEP_ALIVE = Duration.ofSeconds(2);

  /** Lines gather for this long, so that a chatty job costs each follower few queries. */
  private static final Duration GATHERING = Duration.ofMillis(100);

  /** Where lines go. */
  public interface Sink {
    void write(LogLine line) throws IOException;

    /** Called before each wait. */
    void flush() throws IOException;
  }

  /** Why reading stopped. */
  public enum Stop {
    /** The job has ended, and every line was read. */
    ENDED,
    /** Every line so far was read. */
    CAUGHT_UP,
    /** The service is stopping, or the reader's token has ended. */
    CUT_OFF
  }

  /** The lines of one step, or of all, that come after a line's number. */
  public record Request(
      Caller caller, UUID job, @Nullable String step, long after, boolean follow) {}

  private final LogWatch watch;
  private final JobRepository jobs;

  LogFollower(LogWatch watch, JobRepository jobs) {
    this.watch = watch;
    this.jobs = jobs;
  }

  public Stop read(Request request, Sink sink) throws IOException, InterruptedException {
    JobText text = jobs.findById(request.job()).map(JobText::of).orElse(null);
    if (text == null) {
      return Stop.ENDED;
    }
    long last = request.after();
    int limit = FIRST_PAGE_LINES;
    try (LogWatch.Reader log = watch.open(request.job(), request.caller().tokenId())) {
      while (!log.isCutOff()) {
        long after = last;
        int asked = limit;
        LogWatch.Page page =
            Work.current().inTurn(() -> log.read(request.step(), after, asked, PAGE_CHARACTERS));
        int longest = 1;
        for (LogLine line : page.lines()) {
          sink.write(text.show(line));
          last = line.number();
          longest = Math.max(longest, line.text().length());
        }
        if (page.isFull()) {
          limit = Math.clamp(PAGE_CHARACTERS / longest, 1, MOST_PAGE_LINES);
        } else if (page.end().isFinal() || !request.follow()) {
          return page.end().isFinal() ? Stop.ENDED : Stop.CAUGHT_UP;
        } else {
          // Other steps' lines need not be searched again.
          last = Math.max(last, page.end().lastLine());
          awaitMore(log, sink, !page.lines().isEmpty());
        }
      }
      return Stop.CUT_OFF;
    }
  }

  private static void awaitMore(LogWatch.Reader log, Sink sink, boolean isBusy)
      throws IOException, InterruptedException {
    sink.flush();
    if (isBusy) {
      Thread.sleep(GATHERING);
    }
    while (!log.await(KEEP_ALIVE) && !log.isCutOff()) {
      sink.flush();
    }
  }
}
