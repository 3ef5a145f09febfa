import { Box } from "lucide-react";
import { Link } from "react-router";
import { api, read } from "../api/client";
import { CALM_MS } from "../api/queries";
import type { StoredModel } from "../api/types";
import { bytes, count, number, typed } from "../format/text";
import { Ago } from "../kit/marks";
import { PagedList } from "../kit/PagedList";
import { PageHeader } from "../kit/page";
import { Empty } from "../kit/states";

export const nameOf = (model: StoredModel) => model.job ?? `imported-${model.id.slice(0, 8)}`;

export function ModelsPage() {
  return (
    <>
      <PageHeader title="Models" />
      <PagedList
        label="Models"
        queryKey={["models"]}
        everyMs={CALM_MS}
        fetchPage={(query) => read(api.GET("/api/v1/models", { params: { query } }))}
        headings={["Model", "Objective", "Metric", "#Rounds", "#Size", "#Created"]}
        row={(model) => (
          <tr key={model.id}>
            <td>
              <Link className="name" to={`/models/${model.id}`}>
                {nameOf(model)}
              </Link>
            </td>
            <td className="mono">{typed(model.params.objective)}</td>
            <td>
              <LastMetric model={model} />
            </td>
            <td className="numeric">{count(model.rounds)}</td>
            <td className="numeric">{bytes(model.size_bytes)}</td>
            <td className="numeric muted">
              <Ago time={model.created_at} />
            </td>
          </tr>
        )}
        empty={
          <Empty icon={Box} title="No models yet">
            Each job that completes leaves its model here, and the model outlives the job.
          </Empty>
        }
      />
    </>
  );
}

function LastMetric({ model }: { model: StoredModel }) {
  const [set, values] = Object.entries(model.metrics).at(-1) ?? [];
  const [metric, value] = Object.entries(values ?? {}).at(-1) ?? [];
  return (
    <>
      {number(value)}{" "}
      <span className="muted">
        {set} {metric}
      </span>
    </>
  );
}
