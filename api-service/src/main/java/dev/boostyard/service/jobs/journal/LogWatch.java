package dev.boostyard.service.jobs.journal;

import dev.boostyard.api.LogLine;
import dev.boostyard.service.access.Authenticator;
import dev.boostyard.service.support.Routine;
import dev.boostyard.service.support.Turns;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.journal.JobJournal;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Notices for all readers of logs at once what no wake-up tells of: lines that another replica has
 * stored, and tokens that have ended. A follower that waits thus asks the database nothing.
 */
@Component
class LogWatch extends Routine {
  /** Readers share this many of the pool's connections, however many they are. */
  private static final int CONNECTIONS = 2;

  private static final JobJournal.LogEnd DELETED = new JobJournal.LogEnd(0, true);

  private final Set<Reader> readers = ConcurrentHashMap.newKeySet();
  private final Turns turns = new Turns(CONNECTIONS);
  private final JobJournal journal;
  private final Authenticator authenticator;
  private final Wakeups wakeups;
  private final Clock clock;

  LogWatch(JobJournal journal, Authenticator authenticator, Wakeups wakeups, Clock clock) {
    super("watch on logs");
    this.journal = journal;
    this.authenticator = authenticator;
    this.wakeups = wakeups;
    this.clock = clock;
  }

  Reader open(UUID job, UUID token) {
    var reader = new Reader(job, token);
    readers.add(reader);
    return reader;
  }

  /**
   * Some lines, and where the log ended just before they were read.
   *
   * @param isFull whether there may have been more
   */
  record Page(List<LogLine> lines, boolean isFull, JobJournal.LogEnd end) {}

  /** One request's way to a job's log. */
  final class Reader implements AutoCloseable {
    private final UUID job;
    private final UUID token;
    private final Wakeups.Subscription changes;
    private volatile JobJournal.@Nullable LogEnd seen;
    private volatile boolean tokenHasEnded;

    private Reader(UUID job, UUID token) {
      this.job = job;
      this.token = token;
      changes = wakeups.subscribe(new Wakeups.JobChanged(job));
    }

    Page read(@Nullable String step, long after, int limit, int characters) {
      return turns.run(
          () -> {
            // Asked first, so that lines stored just before the job's end are not missed.
            JobJournal.LogEnd end = journal.logEnd(job, clock.instant()).orElse(DELETED);
            seen = end;
            List<LogLine> lines =
                end.lastLine() > after ? journal.log(job, step, after, limit) : List.of();
            int kept = 0;
            for (int sum = 0; kept < lines.size() && sum < characters; kept++) {
              sum += lines.get(kept).text().length();
            }
            return new Page(
                List.copyOf(lines.subList(0, kept)), kept == limit || kept < lines.size(), end);
          });
    }

    /** Says whether there may be more to read. */
    boolean await(Duration timeout) throws InterruptedException {
      return changes.await(timeout);
    }

    boolean isCutOff() {
      return tokenHasEnded || wakeups.isStopping();
    }

    @Override
    public void close() {
      readers.remove(this);
      changes.close();
    }
  }

  @Override
  protected void runOnce() {
    List<Reader> all = List.copyOf(readers);
    if (all.isEmpty()) {
      return;
    }
    Set<UUID> ended =
        authenticator.ended(all.stream().map(reader -> reader.token).distinct().toList());
    Map<UUID, JobJournal.LogEnd> ends =
        journal.logEnds(
            all.stream().map(reader -> reader.job).distinct().toList(), clock.instant());
    for (Reader reader : all) {
      reader.tokenHasEnded = ended.contains(reader.token);
      if (reader.tokenHasEnded || !ends.getOrDefault(reader.job, DELETED).equals(reader.seen)) {
        reader.changes.signal();
      }
    }
  }

  @Override
  protected void pause() throws InterruptedException {
    sleep(Duration.ofMillis(500));
  }
}
