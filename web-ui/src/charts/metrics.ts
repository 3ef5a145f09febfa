import type { Metrics } from "../api/types";

export function roundsOf(metrics: Metrics): number {
  return Math.max(
    0,
    ...Object.values(metrics).flatMap((set) => Object.values(set).map((curve) => curve.length)),
  );
}

export function appendRounds(known: Metrics, added: Metrics): Metrics {
  if (roundsOf(known) === 0) {
    return added;
  }
  const longer = (set: string, curves: Metrics[string]) =>
    Object.entries(curves).map(([metric, values]) => [metric, values.concat(added[set]?.[metric] ?? [])]);
  return Object.fromEntries(
    Object.entries(known).map(([set, curves]) => [set, Object.fromEntries(longer(set, curves))]),
  );
}

export interface NamedCurve {
  set: string;
  metric: string;
  values: (number | null)[];
}

export function curvesOf(metrics: Metrics): NamedCurve[] {
  return Object.entries(metrics).flatMap(([set, curves]) =>
    Object.entries(curves).map(([metric, values]) => ({ set, metric, values })),
  );
}

export function distinct<T>(items: T[]): T[] {
  return [...new Set(items)];
}
