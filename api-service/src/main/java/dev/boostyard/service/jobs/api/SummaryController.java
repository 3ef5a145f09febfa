package dev.boostyard.service.jobs.api;

import dev.boostyard.api.JobSummary;
import dev.boostyard.api.Page;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.jobs.JobSummaries;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Submit training jobs and watch them. */
@RestController
@RequestMapping("/api/v1")
@Tag(name = "Jobs")
class SummaryController {
  private final JobSummaries summaries;

  SummaryController(JobSummaries summaries) {
    this.summaries = summaries;
  }

  /**
   * Lists jobs at a glance, newest first. Each has its best metric, but neither spec nor steps.
   *
   * @param search only jobs whose name contains this, in any case
   * @param status only jobs with this status, such as Running
   */
  @GetMapping("/job-summaries")
  Page<JobSummary> listJobSummaries(
      @RequestAttribute Caller caller,
      @RequestParam(defaultValue = "") String search,
      @RequestParam @Nullable String status,
      @QueryRecord PageRequest page) {
    return summaries.list(
        caller, search, status == null ? null : JobController.statusNamed(status), page);
  }

  /** Gets a job at a glance, with its best metric. */
  @GetMapping("/jobs/{name}/summary")
  JobSummary getJobSummary(@RequestAttribute Caller caller, @PathVariable String name) {
    return summaries.get(caller, name);
  }
}
