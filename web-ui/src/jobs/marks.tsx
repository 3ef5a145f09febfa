import type { JobStatus, JobSummary } from "../api/types";
import { count, number } from "../format/text";
import { Meter } from "../kit/marks";
import { stoppedEarly } from "./progress";

const TONES: Record<JobStatus, string> = {
  Created: "waiting",
  Running: "running",
  Complete: "good",
  Failed: "bad",
  Suspended: "idle",
  Cancelled: "idle",
};

export function JobMeter({ job }: { job: JobSummary }) {
  const { round, total } = job.status === "Complete" ? { round: 1, total: 1 } : job.progress;
  return (
    <Meter label={`Progress of ${job.name}`} value={total && round} max={total} tone={TONES[job.status]} />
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

/** What the job's model scores, and which way is better. */
export function Score({ score }: { score: JobSummary["score"] }) {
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
