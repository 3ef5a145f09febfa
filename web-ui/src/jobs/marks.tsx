import type { BestMetric, JobStatus, JobSummary } from "../api/types";
import { count, number } from "../format/text";
import { Meter } from "../kit/marks";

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
export function Rounds({ job: { progress, status } }: { job: JobSummary }) {
  if (progress.total === 0) {
    return progress.round ? count(progress.round) : "–";
  }
  const early = status === "Complete" && progress.round < progress.total;
  return (
    <>
      {count(progress.round)}{" "}
      <span className="muted">{early ? "(stopped early)" : `of ${count(progress.total)}`}</span>
    </>
  );
}

export function Best({ best }: { best: BestMetric | null | undefined }) {
  return best ? (
    <span title={`in round ${best.round}`}>
      {number(best.value)}{" "}
      <span className="muted">
        {best.set} {best.metric}
      </span>
    </span>
  ) : (
    "–"
  );
}
