package dev.boostyard.service.jobs;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.OutputPart;
import dev.boostyard.api.Page;
import dev.boostyard.api.Trial;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.jobs.lifecycle.JobHistory;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobRepository;
import dev.boostyard.store.journal.ArtifactStore;
import dev.boostyard.store.journal.PartStore;
import dev.boostyard.store.journal.TrialStore;
import java.util.Objects;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** What jobs make beside models: trials, out-of-fold predictions and scores. */
@Service
@Transactional(readOnly = true)
public class JobResults {
  /** In memory for each byte of a trial's JSON. */
  private static final int EXPANSION = 16;

  /** A stored file, and what to save it as. */
  public record File(String name, BlobRef blob) {}

  private final JobRepository jobs;
  private final TrialStore trials;
  private final PartStore parts;
  private final ArtifactStore files;

  JobResults(JobRepository jobs, TrialStore trials, PartStore parts, ArtifactStore files) {
    this.jobs = jobs;
    this.trials = trials;
    this.parts = parts;
    this.files = files;
  }

  public Page<Trial> trials(Caller caller, String name, PageRequest request) {
    UUID job = find(caller, name).id();
    long after = request.ordinalOr(0);
    int limit = request.limit().max();
    Work.current().reserveAtLeast(trials.sizeOf(job, after, limit) * EXPANSION);
    return request.page(trials.list(job, after, limit), Trial::number, TrialViews::of);
  }

  public File outOfFold(Caller caller, String name) {
    JobEntity job = find(caller, name);
    JobData data = job.spec().data();
    if (data == null || !Objects.equals(data.outOfFold(), true)) {
      throw absent("job '%s' was submitted without out_of_fold".formatted(name));
    }
    requireComplete(job, "out-of-fold predictions");
    return stored(job, AgentProtocol.OUT_OF_FOLD);
  }

  public Page<OutputPart> parts(Caller caller, String name, PageRequest request) {
    JobEntity job = findScored(caller, name);
    return request.page(
        parts.list(job.id(), request.ordinalOr(-1), request.limit().max()),
        OutputPart::number,
        part -> part);
  }

  public File part(Caller caller, String name, int number) {
    JobEntity job = findScored(caller, name);
    OutputPart part =
        parts
            .find(job.id(), number)
            .orElseThrow(() -> absent("job '%s' has no part %d".formatted(name, number)));
    String destination = requireNonNull(job.spec().scoring()).destination();
    if (destination != null) {
      throw absent("the parts of job '%s' are at %s".formatted(name, destination));
    }
    return stored(job, part.name());
  }

  private JobEntity findScored(Caller caller, String name) {
    JobEntity job = find(caller, name);
    if (!job.scores()) {
      throw absent("job '%s' does not score, so it has no parts".formatted(name));
    }
    requireComplete(job, "parts");
    return job;
  }

  private File stored(JobEntity job, String path) {
    return new File(
        path,
        files
            .find(job.id(), ArtifactStore.RESULTS, path)
            .orElseThrow(() -> absent("job '%s' has left no %s".formatted(job.name(), path))));
  }

  private JobEntity find(Caller caller, String name) {
    return jobs.findByTeamAndName(caller.team(), name)
        .orElseThrow(() -> ApiException.notFound(ErrorCode.JOB_NOT_FOUND, name));
  }

  private static void requireComplete(JobEntity job, String what) {
    JobStatus status = job.state().status();
    if (status != JobStatus.COMPLETE) {
      throw new ApiException(
          ErrorCode.MODEL_NOT_READY,
          "job '%s' is %s; only a Complete job has %s"
              .formatted(job.name(), JobHistory.nameOf(status), what));
    }
  }

  private static ApiException absent(String why) {
    return new ApiException(ErrorCode.ARTIFACT_NOT_FOUND, why);
  }
}
