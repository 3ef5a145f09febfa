package dev.boostyard.store.jobs;

/** Who submitted a job's code, which decides where it may run. */
public enum CodeAuthor {
  /** The job has no code. */
  NOBODY,
  MEMBER,
  ADMIN,
  OPERATOR
}
