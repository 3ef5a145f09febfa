package dev.boostyard.service.jobs.lifecycle;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobKind;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.StoredModel;
import dev.boostyard.api.TrialProgress;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.service.jobs.journal.MetricReports;
import dev.boostyard.service.models.Versions;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.datasets.DatasetRepository;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobOutput;
import dev.boostyard.store.journal.JobJournal;
import dev.boostyard.store.models.ModelEntity;
import dev.boostyard.store.models.ModelRepository;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns what a node uploaded into a stored model, if its job completes. */
@Component
class JobModels {
  /** Holds the score of a search's winner, and by its name says that it is the best of many. */
  private static final String BEST_TRIAL_SET = "best_trial";

  private final ModelRepository models;
  private final DatasetRepository datasets;
  private final JobJournal journal;
  private final Blobs blobs;
  private final Versions versions;

  JobModels(
      ModelRepository models,
      DatasetRepository datasets,
      JobJournal journal,
      Blobs blobs,
      Versions versions) {
    this.versions = versions;
    this.models = models;
    this.datasets = datasets;
    this.journal = journal;
    this.blobs = blobs;
  }

  /** Called in the transaction that ends the job. */
  void settle(JobEntity job, Instant now) {
    BlobRef upload = job.output().upload();
    if (upload == null) {
      return;
    }
    if (job.state().status() != JobStatus.COMPLETE) {
      blobs.deleteAfterCommit(upload);
      job.output().releaseUpload(null);
      return;
    }
    UUID id = UUID.randomUUID();
    Dataset train =
        job.accepted().kind() instanceof JobKind.OnDatasets(JobData data)
            ? datasets.findById(UUID.fromString(data.train())).orElseThrow().description()
            : null;
    JobData given = job.spec().data();
    String localName = given == null ? null : JobKind.localName(given.train());
    JobOutput.FoundModel found = job.output().found();
    String base = job.spec().continueFrom();
    String register = job.spec().register();
    StoredModel description =
        StoredModel.builder()
            .id(id.toString())
            .job(job.name())
            .jobId(job.id().toString())
            .label(given == null ? null : given.label())
            .dataset(train == null ? null : train.id())
            .datasetName(train == null ? localName : train.filename())
            .datasetHash(train == null ? null : train.contentHash())
            .readOptions(train == null ? null : train.readOptions())
            .params(found == null ? job.output().params() : Map.of("objective", found.objective()))
            .rounds(job.output().uploadRounds())
            .bestIteration(found == null ? job.output().bestIteration() : found.bestIteration())
            .metrics(finalMetrics(job))
            .sizeBytes(upload.size())
            .contentHash(upload.hash())
            .createdAt(now)
            .continuedFrom(base)
            .continuedFromVersion(
                base == null
                    ? null
                    : versions.referenceTo(UUID.fromString(base), register).orElse(null))
            .build();
    String format = found == null ? ModelFormat.JSON.name() : found.format();
    models.save(new ModelEntity(job.team(), description, upload, format, train));
    if (register != null) {
      versions.register(job.team(), register, id, "job " + job.name());
    }
    job.output().releaseUpload(id);
  }

  private Map<String, Map<String, @Nullable Double>> finalMetrics(JobEntity job) {
    Integer best = job.output().bestIteration();
    int inherited = inheritedRounds(job);
    Map<String, Map<String, @Nullable Double>> sets = new LinkedHashMap<>();
    journal
        .metrics(job.id())
        .forEach(
            (set, curves) -> {
              Map<String, @Nullable Double> values = new LinkedHashMap<>();
              curves.forEach(
                  (metric, curve) -> {
                    long index = best == null ? Long.MAX_VALUE : best - (long) inherited;
                    boolean isMissing = index >= curve.size() && MetricReports.areCut(job);
                    values.put(
                        metric,
                        isMissing ? null : curve.get(Math.clamp(index, 0, curve.size() - 1)));
                  });
              sets.put(set, values);
            });
    TrialProgress search = job.output().trials();
    if (search != null && search.best() != null) {
      sets.put(
          BEST_TRIAL_SET, Collections.singletonMap(search.best().metric(), search.best().score()));
    }
    return sets;
  }

  /**
   * The best iteration counts the rounds of a continued model, but the job's curves do not, unless
   * it updates those rounds.
   */
  private int inheritedRounds(JobEntity job) {
    String base = job.spec().continueFrom();
    return base == null || "update".equals(job.output().params().get("process_type"))
        ? 0
        : models.findById(UUID.fromString(base)).orElseThrow().description().rounds();
  }
}
