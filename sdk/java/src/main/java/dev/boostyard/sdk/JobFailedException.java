package dev.boostyard.sdk;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobError;

/** A job has ended without completing: it has failed, or was cancelled. */
public final class JobFailedException extends BoostyardException {
  private static final long serialVersionUID = 1;

  private final transient Job job;

  JobFailedException(Job job) {
    super(describe(job), null);
    this.job = job;
  }

  /** The job as it ended. Its {@code error} has the cause, unless it was cancelled. */
  public Job job() {
    return job;
  }

  private static String describe(Job job) {
    JobError error = job.error();
    if (error == null) {
      return "job " + job.name() + " was cancelled";
    }
    String where = error.step() == null ? "" : " in " + error.step();
    return "job %s failed%s: %s".formatted(job.name(), where, error.message());
  }
}
