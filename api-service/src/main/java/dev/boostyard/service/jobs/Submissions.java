package dev.boostyard.service.jobs;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.EvaluationSet;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobSpec;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.protocol.TrainingSpecs;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.datasets.Datasets;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.support.Wakeups;
import dev.boostyard.service.web.ApiException;
import dev.boostyard.store.JobEntity;
import dev.boostyard.store.JobJournal;
import dev.boostyard.store.JobRepository;
import dev.boostyard.tabular.DataIndex;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Accepts a job only if nothing that can be known without training would fail it. */
@Service
class Submissions {
  private static final int MAX_EVALUATION_SETS = 32;

  private final JobRepository jobs;
  private final JobJournal journal;
  private final Datasets datasets;
  private final Models models;
  private final Wakeups wakeups;
  private final TransactionTemplate transaction;
  private final Clock clock;

  Submissions(
      JobRepository jobs,
      JobJournal journal,
      Datasets datasets,
      Models models,
      Wakeups wakeups,
      TransactionTemplate transaction,
      Clock clock) {
    this.jobs = jobs;
    this.journal = journal;
    this.datasets = datasets;
    this.models = models;
    this.wakeups = wakeups;
    this.transaction = transaction;
    this.clock = clock;
  }

  Job submit(Caller caller, JobSpec submitted) {
    JobSpec spec = JobDefaults.complete(submitted);
    Model continued = spec.continueFrom() == null ? null : models.load(caller, spec.continueFrom());
    TrainingSpec training = TrainingSpecs.of(spec, continued);
    Schema columns = checkData(caller, spec.data(), training);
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

  /** Returns the columns of the training data. */
  private Schema checkData(Caller caller, JobData data, TrainingSpec training) {
    DataIndex train = datasets.index(caller, data.train());
    Schema toRead = training.schemaToRead(train.schema());
    train.check(toRead);
    List<EvaluationSet> evals = requireNonNull(data.evals());
    if (evals.size() > MAX_EVALUATION_SETS) {
      throw ApiException.invalid("a job may have %d evaluation sets", MAX_EVALUATION_SETS);
    }
    for (EvaluationSet set : evals) {
      if (!Names.isValid(set.name())) {
        throw ApiException.invalid("an evaluation set is named '%s'; %s", set.name(), Names.RULE);
      }
      try {
        datasets.index(caller, set.dataset()).check(training.evaluationSchema(toRead));
      } catch (InvalidInputException e) {
        throw e.kind().error("evaluation set '%s': %s".formatted(set.name(), e.getMessage()), e);
      }
    }
    return train.schema();
  }

  private Job enqueue(Caller caller, JobSpec spec, Map<String, Object> params) {
    JobEntity job =
        jobs.saveAndFlush(
            new JobEntity(caller.team(), spec, params, holdInputs(caller, spec), clock.instant()));
    journal.appendEvent(
        job.id(), new JobEvent(job.createdAt(), 1, "Submitted", "the job is queued", null));
    wakeups.afterCommit(new Wakeups.QueueChanged());
    return Jobs.describe(job);
  }

  /**
   * Locks what the job reads, always in one order, so that none is deleted before the job is seen.
   */
  private Set<UUID> holdInputs(Caller caller, JobSpec spec) {
    Set<UUID> inputs = new HashSet<>();
    Stream.concat(
            Stream.of(spec.data().train()),
            requireNonNull(spec.data().evals()).stream().map(EvaluationSet::dataset))
        .sorted()
        .forEachOrdered(id -> inputs.add(datasets.lock(caller, id).id()));
    if (spec.continueFrom() != null) {
      inputs.add(models.lock(caller, spec.continueFrom()).id());
    }
    return inputs;
  }
}
