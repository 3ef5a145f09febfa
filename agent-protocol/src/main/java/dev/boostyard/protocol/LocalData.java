package dev.boostyard.protocol;

import dev.boostyard.api.JobSpec;

/** How a spec names data that lies at the agents, and that the service never sees. */
public final class LocalData {
  public static final String PREFIX = "local:";

  private LocalData() {}

  /** A job's datasets are all local, or none is. Those of sites need no prefix. */
  public static boolean isUsedBy(JobSpec job) {
    return job.data() != null && (job.sites() != null || job.data().train().startsWith(PREFIX));
  }

  /** What agents call a dataset of such a job. */
  public static String nameOf(String dataset) {
    return dataset.startsWith(PREFIX) ? dataset.substring(PREFIX.length()) : dataset;
  }
}
