import { groups, mean, pairs, sum } from "d3-array";
import type { Point } from "../charts/Plot";

export interface Outcome {
  predicted: number;
  actual: number;
}

const CALIBRATION_BINS = 10;

/** Rows of one score make one step, so that their order does not count. Undefined unless both classes occur. */
export function roc(outcomes: Outcome[]): { points: Point[]; area: number } | undefined {
  const positives = sum(outcomes, ({ actual }) => actual);
  const negatives = outcomes.length - positives;
  if (positives === 0 || negatives === 0) {
    return undefined;
  }
  const points: Point[] = [[0, 0]];
  let [passed, found] = [0, 0];
  for (const [, tied] of groups(outcomes, ({ predicted }) => predicted).sort(([a], [b]) => b - a)) {
    passed += tied.length;
    found += sum(tied, ({ actual }) => actual);
    points.push([(passed - found) / negatives, found / positives]);
  }
  return { points, area: sum(pairs(points), ([[x0, y0], [x1, y1]]) => ((x1 - x0) * (y0 + y1)) / 2) };
}

/** For each tenth of the probabilities that has rows, their mean and the share that is positive. */
export function calibration(outcomes: Outcome[]): Point[] {
  return groups(outcomes, ({ predicted }) =>
    Math.min(Math.floor(predicted * CALIBRATION_BINS), CALIBRATION_BINS - 1),
  )
    .sort(([a], [b]) => a - b)
    .map(([, bin]) => [mean(bin, ({ predicted }) => predicted) ?? 0, mean(bin, ({ actual }) => actual) ?? 0]);
}

/** By actual class and then by predicted class, the number of rows. */
export function confusion(outcomes: Outcome[], classes: number[]): number[][] {
  const byActual = new Map(groups(outcomes, ({ actual }) => actual));
  return classes.map((actual) =>
    classes.map((predicted) => sum(byActual.get(actual) ?? [], (row) => Number(row.predicted === predicted))),
  );
}

export function errors(outcomes: Outcome[]): { rmse: number; mae: number } {
  const misses = outcomes.map(({ predicted, actual }) => Math.abs(predicted - actual));
  return { rmse: Math.sqrt(mean(misses, (miss) => miss ** 2) ?? 0), mae: mean(misses) ?? 0 };
}
