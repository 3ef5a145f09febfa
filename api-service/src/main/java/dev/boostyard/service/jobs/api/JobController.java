package dev.boostyard.service.jobs.api;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobCurves;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Page;
import dev.boostyard.api.ResumeRequest;
import dev.boostyard.api.TrainingRuntime;
import dev.boostyard.engine.Spelling;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.jobs.Jobs;
import dev.boostyard.service.jobs.Submissions;
import dev.boostyard.service.jobs.checks.JobDefaults;
import dev.boostyard.service.jobs.lifecycle.JobHistory;
import dev.boostyard.service.models.ModelFileResponse;
import dev.boostyard.service.models.ModelFiles;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Submit training jobs and watch them. */
@RestController
@RequestMapping("/api/v1")
@Tag(name = "Jobs")
class JobController {
  private final Submissions submissions;
  private final Jobs jobs;
  private final ModelFiles modelFiles;

  JobController(Submissions submissions, Jobs jobs, ModelFiles modelFiles) {
    this.submissions = submissions;
    this.jobs = jobs;
    this.modelFiles = modelFiles;
  }

  /**
   * Submits a job. It is checked against its data's columns, and stored before the answer is sent.
   *
   * @param idempotencyKey makes it safe to send the request again: the same key and spec give the
   *     same job
   * @return the job, with every default filled in
   */
  @PostMapping("/jobs")
  @ResponseStatus(HttpStatus.CREATED)
  ResponseEntity<Job> submitJob(
      @RequestAttribute Caller caller,
      @RequestBody JobSpec spec,
      @RequestHeader(name = "Idempotency-Key") @Nullable String idempotencyKey) {
    Job job = submissions.submit(caller, spec, idempotencyKey);
    return ResponseEntity.created(URI.create("/api/v1/jobs/" + job.name())).body(job);
  }

  /**
   * Lists jobs, newest first.
   *
   * @param status only jobs with this status, such as Running
   */
  @GetMapping("/jobs")
  Page<Job> listJobs(
      @RequestAttribute Caller caller,
      @RequestParam @Nullable String status,
      @QueryRecord PageRequest page) {
    return jobs.list(caller, status == null ? null : statusNamed(status), page);
  }

  /** Gets a job. */
  @GetMapping("/jobs/{name}")
  Job getJob(@RequestAttribute Caller caller, @PathVariable String name) {
    return jobs.get(caller, name);
  }

  /** Cancels a job. One that has ended stays as it is. */
  @PostMapping("/jobs/{name}/cancel")
  Job cancelJob(@RequestAttribute Caller caller, @PathVariable String name) {
    return jobs.cancel(caller, name);
  }

  /** Suspends a job. Its nodes stop, and what it has trained up to its last checkpoint is kept. */
  @PostMapping("/jobs/{name}/suspend")
  Job suspendJob(@RequestAttribute Caller caller, @PathVariable String name) {
    return jobs.suspend(caller, name);
  }

  /**
   * Resumes a suspended job. It may go on with another number of nodes, and gives the same model.
   */
  @PostMapping("/jobs/{name}/resume")
  Job resumeJob(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @RequestBody(required = false) @Nullable ResumeRequest size) {
    return jobs.resume(caller, name, requireNonNullElse(size, ResumeRequest.of(null, null)));
  }

  /** Deletes a job. Its nodes stop, and its log, metrics and events go with it. Its model stays. */
  @DeleteMapping("/jobs/{name}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void deleteJob(@RequestAttribute Caller caller, @PathVariable String name) {
    jobs.delete(caller, name);
  }

  /**
   * Gets a job's metrics so far.
   *
   * @param after leave out this many rounds, which the client has already
   * @return by set and metric, the value after each round; null where it is undefined
   */
  @GetMapping("/jobs/{name}/metrics")
  Map<String, Map<String, List<@Nullable Double>>> getJobMetrics(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @RequestParam(defaultValue = "0") int after) {
    return jobs.metrics(caller, name, after);
  }

  /**
   * Gets a job's metrics so far, each value with its round.
   *
   * @param after leave out this many rounds or reports, which the client has already
   */
  @GetMapping("/jobs/{name}/curves")
  JobCurves getJobCurves(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @RequestParam(defaultValue = "0") int after) {
    return jobs.curves(caller, name, after);
  }

  /** Lists what happened to a job, oldest first. */
  @GetMapping("/jobs/{name}/events")
  Page<JobEvent> listJobEvents(
      @RequestAttribute Caller caller, @PathVariable String name, @QueryRecord PageRequest page) {
    return jobs.events(caller, name, page);
  }

  /**
   * Downloads a complete job's model.
   *
   * @param format json or ubjson
   */
  @GetMapping("/jobs/{name}/model")
  @ModelFileResponse
  void downloadJobModel(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @RequestParam(defaultValue = "json") String format,
      HttpServletResponse response)
      throws IOException {
    modelFiles.send(caller, jobs.modelId(caller, name), format, name, response);
  }

  /** Lists what nodes can run. */
  @GetMapping("/runtimes")
  Page<TrainingRuntime> listRuntimes(@QueryRecord PageRequest page) {
    List<TrainingRuntime> rest =
        JobDefaults.RUNTIMES.stream()
            .filter(runtime -> runtime.name().compareTo(page.lastName()) > 0)
            .toList();
    return page.page(rest, TrainingRuntime::name, runtime -> runtime);
  }

  static JobStatus statusNamed(String name) {
    List<String> names = Arrays.stream(JobStatus.values()).map(JobHistory::nameOf).toList();
    if (!names.contains(name)) {
      throw ApiException.invalid("there is no status '%s'%s", name, Spelling.hint(name, names));
    }
    return ApiJson.mapper().convertValue(name, JobStatus.class);
  }
}
