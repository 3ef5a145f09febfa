package dev.boostyard.service.jobs;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Job;
import dev.boostyard.service.access.Authenticator;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.jobs.journal.LogFollower;
import dev.boostyard.service.support.Wakeups;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Follows a job's state, as {@link LogFollower} does its log. */
@Component
public class JobWatch {
  /** Finds what another replica has changed. */
  private static final Duration POLL = Duration.ofSeconds(1);

  /** Changes gather for this long, so that quick rounds cost each watcher few queries. */
  private static final Duration GATHERING = Duration.ofMillis(100);

  private static final long WATCHER_EXPANSION = 16;

  /** Where states go. */
  public interface Sink {
    /** Called at each look at the job. */
    void accept(Job job, boolean hasChanged) throws IOException;
  }

  private final Jobs jobs;
  private final Authenticator authenticator;
  private final Wakeups wakeups;

  JobWatch(Jobs jobs, Authenticator authenticator, Wakeups wakeups) {
    this.jobs = jobs;
    this.authenticator = authenticator;
    this.wakeups = wakeups;
  }

  /** True once the job has ended; false if the service is stopping, or the token has ended. */
  public boolean watch(Caller caller, String name, Sink sink)
      throws IOException, InterruptedException {
    String id = jobs.get(caller, name).id();
    try (var changes = wakeups.subscribe(new Wakeups.JobChanged(UUID.fromString(id)))) {
      Work work = Work.current();
      Job last = null;
      while (!wakeups.isStopping()
          && work.inTurn(() -> authenticator.ended(List.of(caller.tokenId()))).isEmpty()) {
        Job job = work.inTurn(() -> jobs.get(caller, name));
        if (last == null) {
          // A watcher keeps two copies of a spec that may have megabytes.
          work.holdBuffers(WATCHER_EXPANSION * ApiJson.mapper().writeValueAsBytes(job).length);
        }
        if (!job.id().equals(id)) {
          throw ApiException.notFound(
              ErrorCode.JOB_NOT_FOUND, name); // It was deleted, and its name used again.
        }
        sink.accept(job, !job.equals(last));
        if (job.status().isFinal()) {
          return true;
        }
        last = job;
        Thread.sleep(GATHERING);
        changes.await(POLL);
      }
      return false;
    }
  }
}
