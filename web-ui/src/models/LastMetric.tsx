import type { StoredModel } from "../api/types";
import { count, number } from "../format/text";

/** The last metric on the last set, which is the one that early stopping watches. */
export function LastMetric({ model }: { model: StoredModel }) {
  const [set, values] = Object.entries(model.metrics).at(-1) ?? [];
  const best = typeof model.best_iteration === "number" ? model.best_iteration + 1 : undefined;
  const [metric, value] = Object.entries(values ?? {}).at(-1) ?? [];
  return (
    <>
      {number(value)}{" "}
      <span className="muted">
        {set} {metric}
        {best !== undefined && best < model.rounds && ` after round ${count(best)}`}
      </span>
    </>
  );
}
