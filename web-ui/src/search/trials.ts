import { quantile } from "d3-array";
import type { Trial } from "../api/types";
import { distinct } from "../charts/metrics";
import type { Point } from "../charts/Plot";
import { number, typed } from "../format/text";
import type { Order } from "../kit/sorting";

export type ScoredTrial = Trial & { score: number };

export const hasScore = (trial: Trial): trial is ScoredTrial => typeof trial.score === "number";

/** The score, negated where higher is better. */
const lossOf = ({ score, higher_is_better }: ScoredTrial) => (higher_is_better ? -score : score);

/** Those that have a score, the best first, and of equal ones the earlier. */
export const ranked = (trials: Trial[]) =>
  trials.filter(hasScore).sort((a, b) => lossOf(a) - lossOf(b) || a.number - b.number);

export const searchedParameters = (trials: Trial[]) =>
  distinct(trials.flatMap((trial) => Object.keys(trial.params))).sort();

export const parameterText = (value: unknown) =>
  typeof value === "number" ? number(value, 3) : typed(value) || "–";

/** A column is a field of the trial, or `params.` and the name of a parameter. */
function cellOf(trial: Trial, column: string): unknown {
  const parameter = column.match(/^params\.(.+)$/)?.[1];
  return (parameter ? trial.params[parameter] : trial[column as keyof Trial]) ?? undefined;
}

/** Trials without a value come last in either direction. */
export function sorted(trials: Trial[], { column, descending }: Order): Trial[] {
  return trials.toSorted((first, second) => {
    const [a, b] = [cellOf(first, column), cellOf(second, column)];
    if (a === undefined || b === undefined) {
      return Number(a === undefined) - Number(b === undefined);
    }
    const order = typeof a === "number" && typeof b === "number" ? a - b : typed(a).localeCompare(typed(b));
    return descending ? -order : order;
  });
}

/** The corners of the line that shows the best score so far, by the seconds since the search began. */
export function bestOverTime(trials: Trial[]): Point[] {
  const byTime = trials.filter(hasScore).sort((a, b) => a.seconds - b.seconds);
  const corners: Point[] = [];
  let best: ScoredTrial | undefined;
  for (const trial of byTime) {
    if (best) {
      corners.push([trial.seconds, best.score]);
    }
    if (!best || lossOf(trial) < lossOf(best)) {
      best = trial;
      corners.push([trial.seconds, trial.score]);
    }
  }
  return corners;
}

/** Leaves out the few that are so far behind that they would flatten a chart of the rest (Tukey's outer fence). */
export function withoutOutliers(trials: Trial[]): ScoredTrial[] {
  const scored = trials.filter(hasScore);
  const [lower = 0, upper = 0] = [0.25, 0.75].map((share) => quantile(scored, share, lossOf));
  return scored.filter((trial) => upper === lower || lossOf(trial) <= upper + 3 * (upper - lower));
}
