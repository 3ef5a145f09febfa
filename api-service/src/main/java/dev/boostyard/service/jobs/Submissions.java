package dev.boostyard.service.jobs;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobSpec;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.protocol.LocalData;
import dev.boostyard.protocol.TrainingSpecs;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.home.DatabaseRoom;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.web.ApiException;
import dev.boostyard.store.JobEntity;
import dev.boostyard.store.NodeNeeds;
import dev.boostyard.tabular.DataIndex;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Accepts a job only if nothing that can be known without training would fail it. */
@Service
class Submissions {
  private final JobInputs inputs;
  private final JobSizes sizes;
  private final ModelLimit modelLimit;
  private final AgentSources agents;
  private final FederatedJobs federated;
  private final IdempotencyKeys keys;
  private final Models models;
  private final Jobs jobs;
  private final DatabaseRoom room;
  private final TransactionTemplate transaction;
  private final Clock clock;

  Submissions(
      JobInputs inputs,
      JobSizes sizes,
      ModelLimit modelLimit,
      AgentSources agents,
      FederatedJobs federated,
      IdempotencyKeys keys,
      Models models,
      Jobs jobs,
      DatabaseRoom room,
      TransactionTemplate transaction,
      Clock clock) {
    this.inputs = inputs;
    this.sizes = sizes;
    this.modelLimit = modelLimit;
    this.agents = agents;
    this.federated = federated;
    this.keys = keys;
    this.models = models;
    this.jobs = jobs;
    this.room = room;
    this.transaction = transaction;
    this.clock = clock;
  }

  Job submit(Caller caller, JobSpec submitted, @Nullable String idempotencyKey) {
    JobEntity.Idempotency key =
        idempotencyKey == null ? null : IdempotencyKeys.of(idempotencyKey, submitted);
    // Asked first, since the job's data may be gone by now.
    Optional<Job> earlier = keys.earlierJob(caller, key);
    if (earlier.isPresent()) {
      return earlier.get();
    }
    room.require();
    JobSpec spec = agents.complete(JobDefaults.complete(federated.complete(submitted)));
    try {
      return accept(caller, spec, key);
    } catch (DataIntegrityViolationException e) {
      return keys.earlierJob(caller, key)
          .orElseThrow(
              () ->
                  jobs.exists(caller, requireNonNull(spec.name()))
                      ? ApiException.conflict(
                          "job_name_in_use",
                          "there is already a job '%s'; choose another name, or delete that job"
                              .formatted(spec.name()))
                      : e);
    }
  }

  private Job accept(Caller caller, JobSpec spec, JobEntity.@Nullable Idempotency key) {
    if (requireNonNull(spec.priority()) > caller.maxPriority()) {
      throw ApiException.forbidden(
          "priority is %d, but the token allows at most %d"
              .formatted(spec.priority(), caller.maxPriority()));
    }
    if (spec.data() == null) {
      var job =
          new JobEntity(
              caller.team(),
              spec,
              Map.of(),
              spec.code() == null ? LocalJobs.needsOf(spec) : CodeChecks.needsOf(caller, spec),
              Set.of(),
              clock.instant());
      job.setSubmittedBy(caller.tokenId());
      job.setIdempotency(key);
      return jobs.enqueue(job);
    }
    Model continued = spec.continueFrom() == null ? null : models.load(caller, spec.continueFrom());
    TrainingSpec training = TrainingSpecs.of(spec, continued);
    if (spec.sites() != null) {
      training.checkRowsMayStay();
    }
    NodeNeeds needs;
    Map<String, Object> params;
    if (LocalData.isUsedBy(spec)) {
      LocalJobs.check(spec);
      needs = LocalJobs.needsOf(spec);
      params = training.parameters().withDefaults();
    } else {
      DataIndex train = inputs.check(caller, requireNonNull(spec.data()), training);
      if (spec.continueFrom() != null) {
        JobInputs.checkMarkers(models.serve(caller, spec.continueFrom()), train);
      }
      needs = sizes.needsOf(caller, spec, training, train);
      params = training.parametersFor(train.schema()).withDefaults();
    }
    modelLimit.requireFeasible(training, params);
    JobSizes.requireEnoughMemory(needs, requireNonNull(spec.numNodes()));
    JobSpec filled = withEngineDefaults(spec, training);
    return transaction.execute(
        _ -> {
          var job =
              new JobEntity(
                  caller.team(),
                  filled,
                  params,
                  needs,
                  inputs.hold(caller, filled),
                  clock.instant());
          job.setIdempotency(key);
          return jobs.enqueue(job);
        });
  }

  private static JobSpec withEngineDefaults(JobSpec spec, TrainingSpec training) {
    return spec.toBuilder()
        .numBoostRound(training.rounds())
        .earlyStoppingRounds(
            training.earlyStoppingRounds().isPresent()
                ? Integer.valueOf(training.earlyStoppingRounds().getAsInt())
                : null)
        .keepAllRounds(training.keepAllRounds())
        .data(
            requireNonNull(spec.data()).toBuilder()
                .dropMissingLabels(training.dropMissingLabels())
                .build())
        .build();
  }
}
