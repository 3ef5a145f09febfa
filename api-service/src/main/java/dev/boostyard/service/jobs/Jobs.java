package dev.boostyard.service.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.Capacity;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobCode;
import dev.boostyard.api.JobCurves;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Page;
import dev.boostyard.api.ResumeRequest;
import dev.boostyard.api.Step;
import dev.boostyard.api.StepStatus;
import dev.boostyard.engine.Spelling;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.home.DatabaseRoom;
import dev.boostyard.service.home.Settings;
import dev.boostyard.service.jobs.checks.FederatedJobs;
import dev.boostyard.service.jobs.checks.JobDefaults;
import dev.boostyard.service.jobs.checks.JobSizes;
import dev.boostyard.service.jobs.journal.JobText;
import dev.boostyard.service.jobs.lifecycle.Change;
import dev.boostyard.service.jobs.lifecycle.JobHistory;
import dev.boostyard.service.jobs.lifecycle.JobLedger;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.RowSizes;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobRepository;
import dev.boostyard.store.jobs.JobState;
import dev.boostyard.store.jobs.NodeNeeds;
import dev.boostyard.store.jobs.StepState;
import dev.boostyard.store.journal.JobJournal;
import dev.boostyard.store.journal.JobRows;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** What users do with the jobs that they have submitted. */
@Service
@Transactional(readOnly = true)
public class Jobs {
  /** In memory for one value, and for its copy in an answer. */
  private static final int METRIC_BYTES = 64;

  /** The same, with its round. */
  static final int POINT_BYTES = 96;

  private final RowSizes sizes;
  private final JobRepository jobs;
  private final JobJournal journal;
  private final JobLedger ledger;
  private final Wakeups wakeups;
  private final JobRows rows;
  private final DatabaseRoom room;
  private final TransactionTemplate transaction;
  private final int maxQueued;

  Jobs(
      JobRepository jobs,
      JobJournal journal,
      JobLedger ledger,
      Wakeups wakeups,
      JobRows rows,
      DatabaseRoom room,
      TransactionTemplate transaction,
      Settings settings,
      RowSizes sizes) {
    this.sizes = sizes;
    this.jobs = jobs;
    this.journal = journal;
    this.ledger = ledger;
    this.wakeups = wakeups;
    this.rows = rows;
    this.room = room;
    this.transaction = transaction;
    this.maxQueued = settings.maxQueuedJobs();
  }

  public Job get(Caller caller, String name) {
    return describe(find(caller, name));
  }

  public boolean exists(Caller caller, String name) {
    return jobs.findByTeamAndName(caller.team(), name).isPresent();
  }

  /** The id of a job that has such a step, or had it before it was resumed on fewer nodes. */
  public UUID idOfJobWithStep(Caller caller, String name, @Nullable String step) {
    JobEntity job = find(caller, name);
    List<String> steps =
        IntStream.range(0, Math.max(job.state().terms().steps(), job.log().bytes().length))
            .mapToObj(job.state().terms()::nameOfStep)
            .toList();
    if (step != null && !steps.contains(step)) {
      throw new ApiException(
          ErrorCode.STEP_NOT_FOUND,
          "job '%s' has no step '%s'%s".formatted(name, step, Spelling.hint(step, steps)));
    }
    return job.id();
  }

  public Page<Job> list(Caller caller, @Nullable JobStatus status, PageRequest asked) {
    PageRequest request = asked.fitting(sizes.ofJobs(caller.team(), status, ""));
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
    return metrics(caller, name, 0);
  }

  public Map<String, Map<String, List<@Nullable Double>>> metrics(
      Caller caller, String name, int afterRound) {
    UUID job = find(caller, name).id();
    Work.current().reserve(journal.countMetrics(job, afterRound) * METRIC_BYTES);
    return journal.metrics(job, afterRound);
  }

  public JobCurves curves(Caller caller, String name, int afterRound) {
    UUID job = find(caller, name).id();
    Work.current().reserve(journal.countMetrics(job, afterRound) * POINT_BYTES);
    return new JobCurves(journal.curves(job, afterRound));
  }

  public Page<JobEvent> events(Caller caller, String name, PageRequest request) {
    JobEntity job = find(caller, name);
    JobText text = JobText.of(job);
    return request.page(
        journal.events(job.id(), request.ordinalOr(0), request.limit().max()),
        JobJournal.NumberedEvent::ordinal,
        numbered -> text.show(numbered.event()));
  }

  public String modelId(Caller caller, String name) {
    JobEntity job = find(caller, name);
    if (job.output().modelId() != null) {
      return job.output().modelId().toString();
    }
    if (job.scores()) {
      throw new ApiException(
          ErrorCode.MODEL_NOT_FOUND, "job '%s' scores, so it makes no model".formatted(name));
    }
    if (job.state().status() == JobStatus.COMPLETE) {
      throw new ApiException(
          ErrorCode.MODEL_NOT_FOUND,
          job.runsCode()
              ? "job '%s' left no XGBoost model in its working folders".formatted(name)
              : "the model of job '%s' is at its sites".formatted(name));
    }
    throw new ApiException(
        ErrorCode.MODEL_NOT_READY,
        "job '%s' is %s; only a Complete job has a model"
            .formatted(name, JobHistory.nameOf(job.state().status())));
  }

  @Transactional
  public Job cancel(Caller caller, String name) {
    return describe(stop(caller, name));
  }

  @Transactional(propagation = Propagation.NEVER)
  public void delete(Caller caller, String name) {
    rows.deleteJob(transaction.execute(_ -> stop(caller, name).id()));
  }

  @Transactional
  public Job enqueue(JobEntity submitted) {
    requireRoomInQueue(submitted.team());
    JobEntity job = jobs.saveAndFlush(submitted);
    ledger.record(job, new JobEvent(job.createdAt(), 1, "Submitted", "the job is queued", null));
    wakeups.afterCommit(new Wakeups.QueueChanged());
    return describe(job);
  }

  @Transactional
  public Job suspend(Caller caller, String name) {
    JobEntity job = lockUnfinished(caller, name);
    ledger.apply(job, new Change.Suspended(job.state().attempt().number()));
    return describe(job);
  }

  @Transactional
  public Job resume(Caller caller, String name, ResumeRequest request) {
    JobEntity job = lockUnfinished(caller, name);
    JobState state = job.state();
    JobState.Terms old = state.terms();
    int nodes = requireNonNullElse(request.numNodes(), old.numNodes());
    int fewest =
        requireNonNullElse(
            request.minNodes(),
            old.minNodes() < old.numNodes() ? Math.min(old.minNodes(), nodes) : nodes);
    if (!job.sites().isEmpty()) {
      FederatedJobs.requireSize("num_nodes", nodes, job.sites().size());
      FederatedJobs.requireSize("min_nodes", fewest, job.sites().size());
    }
    JobDefaults.within("num_nodes", nodes, 1, JobDefaults.MAX_NODES);
    JobDefaults.within("min_nodes", fewest, 1, nodes);
    JobSizes.requireEnoughMemory(job.needs(), nodes);
    if (state.status() == JobStatus.SUSPENDED) {
      room.require();
      requireRoomInQueue(job.team());
      ledger.apply(job, new Change.Resumed(state.attempt().number(), nodes, fewest));
    } else if (nodes != old.numNodes() || fewest != old.minNodes()) {
      throw new ApiException(
          ErrorCode.JOB_NOT_SUSPENDED, "suspend job '%s' before changing its size".formatted(name));
    }
    return describe(job);
  }

  private void requireRoomInQueue(String team) {
    if (jobs.countByTeamAndStatus(team, JobStatus.CREATED) >= maxQueued) {
      throw new ApiException(
          ErrorCode.TOO_MANY_JOBS,
          "a team may have %d jobs waiting; wait for some to start, or cancel them"
              .formatted(maxQueued));
    }
  }

  private JobEntity stop(Caller caller, String name) {
    JobEntity job = lock(caller, name);
    ledger.apply(job, new Change.Cancelled(job.state().attempt().number()));
    return job;
  }

  @Transactional
  public JobEntity lockUnfinished(Caller caller, String name) {
    JobEntity job = lock(caller, name);
    JobStatus status = job.state().status();
    if (status.isFinal()) {
      throw new ApiException(
          ErrorCode.JOB_ENDED,
          "job '%s' has ended: it is %s".formatted(name, JobHistory.nameOf(status)));
    }
    return job;
  }

  private JobEntity lock(Caller caller, String name) {
    return jobs.findLockedByTeamAndName(caller.team(), name)
        .orElseThrow(() -> ApiException.notFound(ErrorCode.JOB_NOT_FOUND, name));
  }

  private JobEntity find(Caller caller, String name) {
    return jobs.findByTeamAndName(caller.team(), name)
        .orElseThrow(() -> ApiException.notFound(ErrorCode.JOB_NOT_FOUND, name));
  }

  static Job describe(JobEntity job) {
    JobState state = job.state();
    JobSpec spec = job.spec();
    JobCode code = spec.code();
    JobText text = JobText.of(code);
    return new Job(
        job.id().toString(),
        spec.toBuilder()
            .params(job.output().params())
            .code(code == null ? null : code.masked())
            .build(),
        job.team(),
        state.status(),
        text.reasonOf(job),
        state.attempt().number(),
        job.output().progress(),
        job.output().bestIteration(),
        Objects.toString(job.output().modelId(), null),
        text.errorOf(state),
        IntStream.range(0, state.steps().isEmpty() ? state.terms().steps() : state.steps().size())
            .mapToObj(rank -> describeStep(state, rank, job.needs()))
            .toList(),
        job.createdAt(),
        state.attempt().startedAt(),
        state.finishedAt(),
        FederatedJobs.relayOf(job),
        spec.params(),
        TrialViews.progressOf(job),
        job.output().scored());
  }

  private static Step describeStep(JobState job, int rank, NodeNeeds needs) {
    String name = job.terms().nameOfStep(rank);
    Capacity takes = job.terms().isRelay(rank) ? NodeNeeds.RELAY : needs.inGangOf(1);
    String device = takes.gpu() > 0 ? "gpu" : "cpu";
    int count = takes.gpu() > 0 ? takes.gpu() : takes.cpu();
    if (job.steps().isEmpty()) {
      return job.status().isFinal()
          ? new Step(
              name,
              StepStatus.FAILED,
              StepState.STOPPED,
              null,
              device,
              count,
              null,
              job.finishedAt())
          : new Step(name, StepStatus.PENDING, null, null, device, count, null, null);
    }
    StepState step = job.steps().get(rank);
    return new Step(
        name,
        step.status(),
        step.phase(),
        step.agent(),
        device,
        count,
        step.startedAt(),
        step.finishedAt());
  }
}
