import type { JobStatus, JobSummary } from "../api/types";
import { count, number } from "../format/text";
import { Meter } from "../kit/marks";
import { BestScore } from "../search/marks";
import { isSearching, progressOf, stoppedEarly } from "./progress";

const TONES: Record<JobStatus, string> = {
  Created: "waiting",
  Running: "running",
  Complete: "good",
  Failed: "bad",
  Suspended: "idle",
  Cancelled: "idle",
};

export function JobMeter({ job }: { job: JobSummary }) {
  const { done, total } = job.status === "Complete" ? { done: 1, total: 1 } : progressOf(job);
  return (
    <Meter label={`Progress of ${job.name}`} value={total && done} max={total} tone={TONES[job.status]} />
  );
}

/** A job that runs code need not know its total, nor report rounds at all. */
export function Rounds({ job }: { job: JobSummary }) {
  const { progress } = job;
  if (progress.total === 0) {
    return progress.round ? count(progress.round) : "–";
  }
  return (
    <>
      {count(progress.round)}{" "}
      <span className="muted">{stoppedEarly(job) ? "(stopped early)" : `of ${count(progress.total)}`}</span>
    </>
  );
}

/** The total is 0 where it is not known, as for a search that has only a time budget. */
export function Counted({ done, total }: { done: number; total: number }) {
  return (
    <>
      {count(done)} {total > 0 && <span className="muted">of {count(total)}</span>}
    </>
  );
}

/** In rows, trials or rounds, whichever the job counts. */
export function Progress({ job }: { job: JobSummary }) {
  const { scored, trials } = job;
  if (scored) {
    return (
      <>
        <Counted {...progressOf(job)} /> <span className="muted">rows</span>
      </>
    );
  }
  if (trials && (isSearching(job) || job.status === "Complete")) {
    return (
      <>
        <Counted done={trials.ended} total={trials.total} /> <span className="muted">trials</span>
      </>
    );
  }
  return <Rounds job={job} />;
}

/** What the job's model scores, and which way is better. */
export function Score({ job: { score, trials } }: { job: JobSummary }) {
  if (trials?.best) {
    return <BestScore best={trials.best} ended={trials.ended} />;
  }
  if (!score) {
    return "–";
  }
  const { value, set, metric, round, higher_is_better } = score;
  return (
    <span title={`after round ${round}`}>
      {number(value)}{" "}
      <span className="muted">
        {set} {metric}
        {typeof higher_is_better === "boolean" && (
          <span className="direction"> ({higher_is_better ? "higher" : "lower"} is better)</span>
        )}
      </span>
    </span>
  );
}
