package dev.boostyard.store.jobs;

import dev.boostyard.api.JobSpec;
import java.util.Locale;

/** Where a job's agents come from. */
public enum AgentSource {
  /** Those that serve the job's team. */
  SHARED,
  /** Its submitter starts them, with a token that is good for this job alone. */
  OWN,
  /** The service starts them as pods, with such a token. */
  KUBERNETES;

  /** The source that a complete spec names. */
  public static AgentSource of(JobSpec spec) {
    return spec.agents() == null ? SHARED : valueOf(spec.agents().toUpperCase(Locale.ROOT));
  }

  /** As a spec writes it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
