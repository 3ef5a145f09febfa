package dev.boostyard.service.jobs.checks;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.JobScoring;
import dev.boostyard.api.JobSpec;
import dev.boostyard.blobs.Destination;
import dev.boostyard.blobs.SourceException;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.ScoringPlan;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.datasets.Datasets;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.models.ServedModel;
import dev.boostyard.service.sources.AllowedSources;
import dev.boostyard.store.jobs.AcceptedSpec;
import dev.boostyard.store.jobs.CodeAuthor;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.MemoryEstimate;
import dev.boostyard.store.jobs.NodeNeeds;
import dev.boostyard.store.journal.DestinationStore;
import dev.boostyard.tabular.BatchPrediction;
import dev.boostyard.tabular.BatchPrediction.Extra;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.OutputFormat;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;

/** Checks and completes the jobs that score. */
@Component
public class ScoringChecks {
  private static final long USUAL_ROWS_PER_PART = 1_000_000;

  /** What a node needs for its process and a row group, and what each thread adds. */
  private static final long FIXED_BYTES = 256 << 20;

  private static final long BYTES_PER_THREAD = 32 << 20;

  /** In memory for each byte of a model's file, while it is read. */
  private static final int MODEL_EXPANSION = 6;

  /** A job's scoring with its defaults and its model's id, and what that takes. */
  public record Checked(JobScoring scoring, ScoringPlan plan, NodeNeeds needs) {}

  private final Datasets datasets;
  private final Models models;
  private final AllowedSources sources;
  private final DestinationStore destinations;

  ScoringChecks(
      Datasets datasets, Models models, AllowedSources sources, DestinationStore destinations) {
    this.datasets = datasets;
    this.models = models;
    this.sources = sources;
    this.destinations = destinations;
  }

  /** Refuses what only jobs that train have a use for. */
  static void refuseTraining(JobSpec spec) {
    if (spec.code() != null || spec.sites() != null) {
      String field = spec.code() != null ? "code" : "sites";
      throw ApiException.invalid("a job that scores has no use for %s", field).about(field);
    }
    CodeChecks.refuseTraining(
        spec.toBuilder().scoring(null).build(),
        "jobs that train",
        "a job that scores has no use for it");
  }

  /** {@code given} names its model by id. */
  public Checked check(Caller caller, AcceptedSpec spec, JobScoring given) {
    OutputFormat format =
        given.format() == null ? OutputFormat.PARQUET : OutputFormat.named(given.format());
    ServedModel served = models.serve(caller, given.model());
    if (!served.signature().equals(served.model().signature())) {
      throw ApiException.invalid(
              "the file of model '%s' does not record how its data was read, and agents get only"
                  + " the file; use batch-predict, or train it again",
              given.model())
          .about("model");
    }
    DataIndex index = datasets.index(caller, given.dataset());
    new BatchPrediction(
            served.model(),
            plain -> ScoringPlan.configure(plain, given),
            Extra.of(given.margins(), given.leafIndices(), given.contributions()),
            requireNonNullElse(given.keep(), List.of()))
        .check(index, format);

    JobScoring scoring =
        given.toBuilder()
            .format(format.id())
            .rowsPerPart(rowsPerPart(given.rowsPerPart(), index.rows()))
            .destination(
                given.destination() == null ? null : emptyFolder(caller, given.destination()))
            .build();
    long bytes = FIXED_BYTES + spec.cpu() * BYTES_PER_THREAD + MODEL_EXPANSION * served.fileBytes();
    return new Checked(
        scoring,
        ScoringPlan.of(scoring, index.rows()),
        spec.needs(new MemoryEstimate(JobSizes.rounded((double) bytes), 0), CodeAuthor.NOBODY));
  }

  private static long rowsPerPart(@Nullable Long given, long rows) {
    long least = Math.max(1, Math.ceilDiv(rows, AgentProtocol.MAX_ARTIFACTS));
    if (given != null && given < least) {
      throw ApiException.invalid(
              "rows_per_part is %d; choose at least %d, as a job may have %d parts",
              given, least, AgentProtocol.MAX_ARTIFACTS)
          .about("rows_per_part");
    }
    return requireNonNullElse(given, Math.max(least, USUAL_ROWS_PER_PART));
  }

  private String emptyFolder(Caller caller, String location) {
    try {
      // Nothing is staged yet, so any job's id will do.
      Destination destination = sources.destination(caller.team(), location, UUID.randomUUID());
      destination.requireEmpty();
      return destination.location();
    } catch (SourceException e) {
      ErrorCode code = e.isForbidden() ? ErrorCode.SOURCE_NOT_ALLOWED : ErrorCode.INVALID_SOURCE;
      throw new ApiException(code, String.valueOf(e.getMessage())).about("destination");
    } catch (IOException e) {
      throw new ApiException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "%s cannot be reached: %s".formatted(location, e.getMessage()));
    }
  }

  /** Locks what the job reads, in the order in which jobs that train do. */
  public Set<UUID> hold(Caller caller, JobScoring scoring) {
    return Set.of(
        datasets.lock(caller, scoring.dataset()).id(), models.lock(caller, scoring.model()).id());
  }

  /** Keeps other jobs from the destination, in the transaction that stores this one. */
  public void claimDestination(JobEntity job, JobScoring scoring) {
    String location = scoring.destination();
    if (location == null) {
      return;
    }
    try {
      destinations.claim(job.id(), job.team(), location);
    } catch (DuplicateKeyException _) {
      throw new ApiException(
              ErrorCode.INVALID_SOURCE,
              "another job is writing to %s; name a new folder".formatted(location))
          .about("destination");
    }
  }
}
