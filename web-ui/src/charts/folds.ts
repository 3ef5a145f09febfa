import type { Curve } from "../api/types";

/** The sets under which a cross-validation reports the folds' mean and standard deviation. */
export const MEAN_SET = "cv";
export const SPREAD_SET = "cv_std";

export const isFoldSet = (set: string) => /^fold_\d+$/.test(set);

export interface FoldedCurve extends Curve {
  /** The folds' standard deviation, at each of its rounds. */
  spreads?: (number | null)[];
  isFold?: boolean;
}

/** Gives each mean of folds its spread, which is then no curve of its own. Other jobs' curves stay as they are. */
export function withSpreads(curves: Curve[]): FoldedCurve[] {
  const find = (set: string, metric: string) =>
    curves.find((curve) => curve.set === set && curve.metric === metric);
  return curves.flatMap((curve): FoldedCurve[] => {
    const spread = find(MEAN_SET, curve.metric) && find(SPREAD_SET, curve.metric);
    if (!spread) {
      return [curve];
    }
    if (curve.set === MEAN_SET) {
      const byRound = new Map(spread.rounds.map((round, index) => [round, spread.values[index]]));
      return [{ ...curve, spreads: curve.rounds.map((round) => byRound.get(round) ?? null) }];
    }
    return curve === spread ? [] : [{ ...curve, isFold: isFoldSet(curve.set) }];
  });
}

/** The upper and the lower edge of a curve's band: one standard deviation to each side. */
export function edgesOf({ rounds, values, spreads }: Pick<FoldedCurve, "rounds" | "values" | "spreads">) {
  return (spreads ? [1, -1] : []).map((side) => ({
    rounds,
    values: values.map((value, index) => (value === null ? null : value + side * (spreads?.[index] ?? 0))),
  }));
}
