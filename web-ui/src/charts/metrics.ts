import type { Curve, JobSummary } from "../api/types";

type Points = Pick<Curve, "rounds" | "values">;

export function lastRound(curves: Points[]): number {
  return Math.max(0, ...curves.map(({ rounds }) => rounds.at(-1) ?? 0));
}

export function appendRounds(known: Curve[], added: Curve[]): Curve[] {
  if (known.length === 0) {
    return added;
  }
  return known.map((curve) => {
    const more = added.find(({ set, metric }) => set === curve.set && metric === curve.metric);
    return more
      ? { ...curve, rounds: curve.rounds.concat(more.rounds), values: curve.values.concat(more.values) }
      : curve;
  });
}

/** The rounds in a span, then each curve's values at them: undefined where it has no point, null where that has no value. */
export function alignRounds(curves: Points[], first: number, last: number) {
  const rounds = distinct(curves.flatMap((curve) => curve.rounds))
    .filter((round) => round >= first && round <= last)
    .sort((a, b) => a - b);
  const columns = curves.map((curve) => {
    const byRound = new Map(curve.rounds.map((round, index) => [round, curve.values[index]]));
    return rounds.map((round) => byRound.get(round));
  });
  return [rounds, ...columns] as [number[], ...(number | null | undefined)[][]];
}

/** Only a metric whose direction is known has a best round. */
export function bestRoundOf({ best, score }: JobSummary, { set, metric }: Curve): number | undefined {
  return best?.set === set && best.metric === metric && score?.higher_is_better !== null
    ? best.round
    : undefined;
}

export function distinct<T>(items: T[]): T[] {
  return [...new Set(items)];
}
