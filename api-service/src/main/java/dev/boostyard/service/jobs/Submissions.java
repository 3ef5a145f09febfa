package dev.boostyard.service.jobs;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobSpec;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.protocol.TrainingSpecs;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.service.web.ApiException;
import dev.boostyard.store.JobEntity;
import dev.boostyard.store.JobJournal;
import dev.boostyard.store.JobRepository;
import java.time.Clock;
import java.util.Map;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Accepts a job only if nothing that can be known without training would fail it. */
@Service
class Submissions {
  private final JobRepository jobs;
  private final JobJournal journal;
  private final JobInputs inputs;
  private final Models models;
  private final Wakeups wakeups;
  private final TransactionTemplate transaction;
  private final Clock clock;

  Submissions(
      JobRepository jobs,
      JobJournal journal,
      JobInputs inputs,
      Models models,
      Wakeups wakeups,
      TransactionTemplate transaction,
      Clock clock) {
    this.jobs = jobs;
    this.journal = journal;
    this.inputs = inputs;
    this.models = models;
    this.wakeups = wakeups;
    this.transaction = transaction;
    this.clock = clock;
  }

  Job submit(Caller caller, JobSpec submitted) {
    JobSpec spec = JobDefaults.complete(submitted);
    Model continued = spec.continueFrom() == null ? null : models.load(caller, spec.continueFrom());
    TrainingSpec training = TrainingSpecs.of(spec, continued);
    Schema columns = inputs.check(caller, spec.data(), training).schema();
    JobSpec filled =
        spec.toBuilder()
            .numBoostRound(training.rounds())
            .earlyStoppingRounds(
                training.earlyStoppingRounds().isPresent()
                    ? Integer.valueOf(training.earlyStoppingRounds().getAsInt())
                    : null)
            .keepAllRounds(training.keepAllRounds())
            .data(spec.data().toBuilder().dropMissingLabels(training.dropMissingLabels()).build())
            .build();
    Map<String, Object> params = training.parametersFor(columns).withDefaults();
    try {
      return transaction.execute(_ -> enqueue(caller, filled, params));
    } catch (DataIntegrityViolationException e) {
      if (jobs.findByTeamAndName(caller.team(), requireNonNull(spec.name())).isEmpty()) {
        throw e;
      }
      throw ApiException.conflict(
          "job_name_in_use",
          "there is already a job '%s'; choose another name, or delete that job"
              .formatted(spec.name()));
    }
  }

  private Job enqueue(Caller caller, JobSpec spec, Map<String, Object> params) {
    JobEntity job =
        jobs.saveAndFlush(
            new JobEntity(caller.team(), spec, params, inputs.hold(caller, spec), clock.instant()));
    journal.appendEvent(
        job.id(), new JobEvent(job.createdAt(), 1, "Submitted", "the job is queued", null));
    wakeups.afterCommit(new Wakeups.QueueChanged());
    return Jobs.describe(job);
  }
}
