import { CopyPlus } from "lucide-react";
import { Link } from "react-router";
import type { Trial } from "../api/types";
import { count, number } from "../format/text";
import { useMayChange } from "../kit/hooks";
import { Status } from "../kit/marks";

const STATUSES = { complete: "Complete", pruned: "Pruned", failed: "Failed" } as const;

export function TrialStatus({ trial }: { trial: Trial }) {
  return <Status status={STATUSES[trial.status]} />;
}

/** With the spread of its folds, if it has several. */
export function TrialScore({ trial: { score, spread, scores } }: { trial: Trial }) {
  return (
    <>
      {number(score)}
      {scores.length > 1 && <span className="muted"> ±{number(spread, 2)}</span>}
    </>
  );
}

/** The best of many scores is partly luck, so it is never shown without saying so. */
export function BestScore({ best, ended }: { best: Trial; ended: number }) {
  return (
    <span title={`trial ${best.number}; ${best.higher_is_better ? "higher" : "lower"} is better`}>
      <TrialScore trial={best} />{" "}
      <span className="muted">
        {best.metric}
        <span className="direction"> (best of {count(ended)}, so optimistic)</span>
      </span>
    </span>
  );
}

export function CloneTrial({ job, trial, compact }: { job: string; trial: Trial; compact?: boolean }) {
  const label = `Clone trial ${trial.number} as a job`;
  return (
    useMayChange() && (
      <Link
        className={compact ? "button icon quiet" : "button"}
        to={`/new-job?from=${job}&trial=${trial.number}`}
        aria-label={compact ? label : undefined}
        title={label}
      >
        <CopyPlus size={14} />
        {!compact && "Clone as a job"}
      </Link>
    )
  );
}
