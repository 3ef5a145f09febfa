package dev.boostyard.service.jobs.lifecycle;

import dev.boostyard.api.JobError;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobStatus;
import dev.boostyard.service.access.JobTokens;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.store.jobs.AgentSource;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobRepository;
import dev.boostyard.store.jobs.JobState;
import dev.boostyard.store.jobs.NodeNeeds;
import dev.boostyard.store.journal.JobJournal;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/**
 * The jobs whose agents the service starts itself, as whoever starts them sees and changes them.
 */
@Component
@Transactional
public class OnDemandJobs {
  /** A cluster may word the same trouble anew for hours. */
  private static final int MOST_EVENTS_OF_A_KIND = 20;

  /** A job that needs its agents now. */
  public record Order(
      UUID id, String name, String team, JobState.Terms terms, NodeNeeds needs, boolean isPlaced) {}

  /** Something that befell a job's agents. The reason is one word, as in an event. */
  public record Trouble(String reason, String message) {}

  private final JobRepository jobs;
  private final JobJournal journal;
  private final JobLedger ledger;
  private final JobTokens tokens;
  private final Wakeups wakeups;
  private final Clock clock;

  OnDemandJobs(
      JobRepository jobs,
      JobJournal journal,
      JobLedger ledger,
      JobTokens tokens,
      Wakeups wakeups,
      Clock clock) {
    this.jobs = jobs;
    this.journal = journal;
    this.ledger = ledger;
    this.tokens = tokens;
    this.wakeups = wakeups;
    this.clock = clock;
  }

  /** By priority, and then oldest first. */
  @Transactional(readOnly = true)
  public List<Order> orders() {
    return jobs
        .findByAgentSourceAndStatusInOrderByPriorityDescOrdinalAsc(
            AgentSource.KUBERNETES, List.of(JobStatus.CREATED, JobStatus.RUNNING))
        .stream()
        .map(
            job ->
                new Order(
                    job.id(),
                    job.name(),
                    job.team(),
                    job.state().terms(),
                    job.needs(),
                    job.state().isPlaced()))
        .toList();
  }

  /** The secret of a new token for the job's agents; empty if the job has ended. */
  public Optional<String> newToken(UUID id) {
    return lockUnfinished(id).map(job -> tokens.create(job).secret());
  }

  /**
   * Records each trouble as an event, once however many replicas report it.
   *
   * @param obstacle what the job's reason says while it waits
   */
  public void report(UUID id, List<Trouble> troubles, @Nullable Trouble obstacle) {
    lockUnfinished(id)
        .ifPresent(
            job -> {
              job.setAgentsTrouble(obstacle == null ? null : obstacle.message());
              troubles.forEach(trouble -> recordIfNew(job, trouble));
              wakeups.afterCommit(new Wakeups.JobChanged(id));
            });
  }

  public void fail(UUID id, JobError error) {
    lockUnfinished(id)
        .ifPresent(
            job -> ledger.apply(job, new Change.Unrunnable(job.state().attempt().number(), error)));
  }

  private void recordIfNew(JobEntity job, Trouble trouble) {
    List<String> known = journal.messagesOfEvents(job.id(), trouble.reason());
    if (known.size() < MOST_EVENTS_OF_A_KIND && !known.contains(trouble.message())) {
      ledger.record(
          job,
          new JobEvent(
              clock.instant(),
              job.state().attempt().number(),
              trouble.reason(),
              trouble.message(),
              null));
    }
  }

  private Optional<JobEntity> lockUnfinished(UUID id) {
    return jobs.findLockedById(id).filter(job -> !job.state().status().isFinal());
  }
}
