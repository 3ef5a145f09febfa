package dev.boostyard.service.jobs;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.JobSummary;
import dev.boostyard.api.Page;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.jobs.journal.JobText;
import dev.boostyard.service.jobs.journal.StepLogs;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.RowSizes;
import dev.boostyard.store.jobs.AcceptedSpec;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobRepository;
import dev.boostyard.store.jobs.JobState;
import dev.boostyard.store.journal.JobJournal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Jobs as a list shows them. */
@Service
@Transactional(readOnly = true)
public class JobSummaries {
  /** Only suspensions of the queued job come before its first placement. */
  private static final int EARLY_EVENTS = 100;

  private final RowSizes sizes;
  private final JobRepository jobs;
  private final JobJournal journal;
  private final BestMetrics bestMetrics;

  JobSummaries(JobRepository jobs, JobJournal journal, RowSizes sizes) {
    this.sizes = sizes;
    this.jobs = jobs;
    this.journal = journal;
    this.bestMetrics = new BestMetrics(journal);
  }

  public JobSummary get(Caller caller, String name) {
    return summarize(
        jobs.findByTeamAndName(caller.team(), name)
            .orElseThrow(() -> ApiException.notFound(ErrorCode.JOB_NOT_FOUND, name)));
  }

  public Page<JobSummary> list(
      Caller caller, String search, @Nullable JobStatus status, PageRequest asked) {
    PageRequest request =
        asked.fitting(sizes.ofJobs(caller.team(), status, StepLogs.storable(search)));
    return request.page(
        jobs.findByTeamAndStatusInAndNameContainingIgnoreCaseAndOrdinalLessThanOrderByOrdinalDesc(
            caller.team(),
            status == null ? List.of(JobStatus.values()) : List.of(status),
            StepLogs.storable(search),
            request.ordinalOr(Long.MAX_VALUE),
            request.limit()),
        JobEntity::ordinal,
        this::summarize);
  }

  private JobSummary summarize(JobEntity job) {
    JobState state = job.state();
    AcceptedSpec spec = job.accepted();
    JobText text = JobText.of(spec.whole().code());
    BestMetrics.Found metrics = bestMetrics.of(job);
    return new JobSummary(
        job.id().toString(),
        job.name(),
        spec.runtime(),
        state.status(),
        text.reasonOf(job),
        state.attempt().number(),
        state.terms().numNodes(),
        // The gang of a federated job never changes, and its last log is the relay's.
        Math.max(state.terms().numNodes(), job.sites().isEmpty() ? job.log().bytes().length : 0),
        job.output().progress(),
        metrics.best(),
        metrics.scoreOf(job, spec.whole()),
        text.errorOf(state),
        spec.tags(),
        job.createdAt(),
        state.attempt().number() == 1 ? state.attempt().startedAt() : firstPlacement(job),
        state.finishedAt(),
        TrialViews.progressOf(job),
        job.output().scored());
  }

  private @Nullable Instant firstPlacement(JobEntity job) {
    return journal.events(job.id(), 0, EARLY_EVENTS).stream()
        .map(JobJournal.NumberedEvent::event)
        .filter(event -> event.reason().equals("Placed"))
        .map(JobEvent::time)
        .findFirst()
        .orElse(null);
  }
}
