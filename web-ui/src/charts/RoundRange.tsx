import { Segments } from "../kit/controls";
import { useUrlState } from "../kit/hooks";

const RANGES = [
  ["", "All rounds", 1],
  ["half", "Last half", 0.5],
  ["tenth", "Last tenth", 0.1],
] as const;

/** The share of the rounds that the page's curves show. */
export function useShownShare(): number {
  const chosen = useUrlState()[0].get("rounds");
  return RANGES.find(([value]) => value === chosen)?.[2] ?? 1;
}

/** The steep start of a curve flattens the rest of it, so it can be left out. */
export function RoundRange() {
  const [params, change] = useUrlState();
  return (
    <Segments
      label="Rounds shown"
      value={params.get("rounds") ?? ""}
      options={RANGES.map(([value, name]) => [value, name])}
      onChange={(rounds) => change({ rounds })}
    />
  );
}
