package dev.boostyard.service.jobs;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Page;
import dev.boostyard.api.Step;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.web.ApiException;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.JobEntity;
import dev.boostyard.store.JobJournal;
import dev.boostyard.store.JobRepository;
import dev.boostyard.store.JobState;
import dev.boostyard.store.StepState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** What users do with the jobs that they have submitted. */
@Service
@Transactional(readOnly = true)
public class Jobs {
  private final JobRepository jobs;
  private final JobJournal journal;
  private final JobLedger ledger;

  Jobs(JobRepository jobs, JobJournal journal, JobLedger ledger) {
    this.jobs = jobs;
    this.journal = journal;
    this.ledger = ledger;
  }

  public Job get(Caller caller, String name) {
    return describe(find(caller, name));
  }

  /** Empty once the job has been deleted. */
  public Optional<JobState> state(UUID id) {
    return jobs.findById(id).map(JobEntity::state);
  }

  public Page<Job> list(Caller caller, @Nullable JobStatus status, PageRequest request) {
    if (status == null) {
      return request.newestFirst(jobs, caller.team(), Jobs::describe);
    }
    return request.page(
        jobs.findByTeamAndStatusAndOrdinalLessThanOrderByOrdinalDesc(
            caller.team(), status, request.ordinalOr(Long.MAX_VALUE), request.limit()),
        JobEntity::ordinal,
        Jobs::describe);
  }

  public Map<String, Map<String, List<@Nullable Double>>> metrics(Caller caller, String name) {
    return journal.metrics(find(caller, name).id());
  }

  public Page<JobEvent> events(Caller caller, String name, PageRequest request) {
    return request.page(
        journal.events(find(caller, name).id(), request.ordinalOr(0), request.limit().max()),
        JobJournal.NumberedEvent::ordinal,
        JobJournal.NumberedEvent::event);
  }

  public String modelId(Caller caller, String name) {
    JobEntity job = find(caller, name);
    if (job.modelId() != null) {
      return job.modelId().toString();
    }
    throw ApiException.conflict(
        "model_not_ready",
        "job '%s' is %s; only a Complete job has a model"
            .formatted(name, JobHistory.nameOf(job.state().status())));
  }

  @Transactional
  public Job cancel(Caller caller, String name) {
    return describe(stop(caller, name));
  }

  @Transactional
  public void delete(Caller caller, String name) {
    jobs.delete(stop(caller, name));
  }

  private JobEntity stop(Caller caller, String name) {
    JobEntity job =
        jobs.findLockedByTeamAndName(caller.team(), name)
            .orElseThrow(() -> ApiException.notFound("job", name));
    ledger.apply(job, new Change.Cancelled(job.state().attempt()));
    return job;
  }

  private JobEntity find(Caller caller, String name) {
    return jobs.findByTeamAndName(caller.team(), name)
        .orElseThrow(() -> ApiException.notFound("job", name));
  }

  static Job describe(JobEntity job) {
    JobState state = job.state();
    List<Step> steps = new ArrayList<>();
    for (StepState step : state.steps()) {
      steps.add(
          new Step(
              StepState.nameOf(steps.size()),
              step.status(),
              step.phase(),
              step.agent(),
              "cpu",
              job.cpu(),
              step.startedAt(),
              step.finishedAt()));
    }
    return new Job(
        job.id().toString(),
        job.spec().toBuilder().params(job.params()).build(),
        job.team(),
        state.status(),
        state.reason(),
        state.attempt(),
        job.progress(),
        job.bestIteration(),
        Objects.toString(job.modelId(), null),
        state.status() == JobStatus.FAILED ? state.error() : null,
        steps,
        job.createdAt(),
        state.startedAt(),
        state.finishedAt());
  }
}
