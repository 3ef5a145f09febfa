import type { JobSummary } from "../api/types";

/** A search runs its trials first, and counts rounds only once it trains the winner. */
export const isSearching = ({ trials, progress }: JobSummary) => Boolean(trials) && progress.round === 0;

/** How far the job is with what it is doing now. The total is 0 where it is not known. */
export function progressOf(job: JobSummary): { done: number; total: number } {
  if (job.scored) {
    return { done: job.scored.rows, total: job.scored.total_rows };
  }
  return job.trials && isSearching(job)
    ? { done: job.trials.ended, total: job.trials.total }
    : { done: job.progress.round, total: job.progress.total };
}

/** Users' code may report only every tenth round, so of that it cannot be told. */
export const stoppedEarly = ({ runtime, status, progress }: JobSummary) =>
  runtime === "hist" && status === "Complete" && progress.round < progress.total;
