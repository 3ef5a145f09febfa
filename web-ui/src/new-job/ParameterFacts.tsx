import { useQuery } from "@tanstack/react-query";
import { parametersQuery } from "../api/queries";
import type { TrainingParameter } from "../api/types";
import { Facts } from "../kit/page";
import { chosenParams, textsOf } from "./draft";

function defaultsOf(parameters: TrainingParameter[]): Record<string, unknown> {
  return Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter.default_value]));
}

function useParameterDefaults(): Record<string, unknown> {
  return defaultsOf(useQuery(parametersQuery).data ?? []);
}

/** The parameters that were chosen, and folded away, those that were not. */
export function ParameterFacts({ params }: { params: Record<string, unknown> }) {
  const chosen = chosenParams(params, useParameterDefaults());
  const others = Object.entries(textsOf(params)).filter(([name]) => !(name in chosen));
  return (
    <div className="stack">
      <Facts facts={Object.entries(textsOf(chosen))} />
      {others.length > 0 && (
        <details>
          <summary>{others.length} more at their defaults</summary>
          <Facts facts={others} />
        </details>
      )}
    </div>
  );
}
