import type { Job, Trial } from "../api/types";
import { type FoldedCurve, MEAN_SET } from "../charts/folds";
import { foldsOfSearch } from "../new-job/tuning";

/** The set that a search scores its trials on. */
export function scoredSetOf({ data }: Job): string {
  return data?.fold_column || foldsOfSearch(data) ? MEAN_SET : (data?.evals?.at(-1)?.name ?? "validation");
}

export function curveOf(job: Job, { metric, curve, scores }: Trial): FoldedCurve {
  return {
    set: scoredSetOf(job),
    metric,
    rounds: curve.map((point) => point.round),
    values: curve.map((point) => point.mean ?? null),
    spreads: scores.length > 1 ? curve.map((point) => point.spread ?? null) : undefined,
  };
}
