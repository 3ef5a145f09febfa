import { useMutation } from "@tanstack/react-query";
import { Box } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, jsonOf, postFiles, read } from "../api/client";
import { CALM_MS } from "../api/queries";
import type { StoredModel } from "../api/types";
import { bytes, count, number, typed } from "../format/text";
import { DropZone } from "../kit/DropZone";
import { useMayChange } from "../kit/hooks";
import { Ago } from "../kit/marks";
import { PagedList } from "../kit/PagedList";
import { PageHeader } from "../kit/page";
import { Empty, Refusal } from "../kit/states";

export const nameOf = (model: StoredModel) => model.job ?? `imported-${model.id.slice(0, 8)}`;

export function ModelsPage() {
  return (
    <>
      <PageHeader title="Models" />
      {useMayChange() && <Importer />}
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

function Importer() {
  const navigate = useNavigate();
  const [share, setShare] = useState(0);
  const { mutate, variables, error, isPending } = useMutation({
    mutationFn: async (files: File[]) => {
      if (files.length > 1) {
        throw new Error("import one model at a time");
      }
      return jsonOf<StoredModel>(await postFiles("/models", {}, files, setShare));
    },
  });
  return (
    <>
      <DropZone
        compact
        label="Import a model"
        hint="Drop a JSON or UBJSON file that XGBoost has saved."
        sending={isPending ? { files: variables, share } : undefined}
        onFiles={(files) => mutate(files, { onSuccess: ({ id }) => navigate(`/models/${id}`) })}
      />
      <Refusal error={error} />
    </>
  );
}

function LastMetric({ model }: { model: StoredModel }) {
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
