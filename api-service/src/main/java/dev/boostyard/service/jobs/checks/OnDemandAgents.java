package dev.boostyard.service.jobs.checks;

import dev.boostyard.store.jobs.AcceptedSpec;

/** What submitting a job needs to know of Kubernetes, on a service that is set up for it. */
public interface OnDemandAgents {
  /** Whether a job that does not choose its agents gets these. */
  boolean areDefault();

  /** Refuses a job that they could never run. */
  void check(AcceptedSpec spec);
}
