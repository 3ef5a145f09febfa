import { useMutation } from "@tanstack/react-query";
import { Box, SearchX } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, jsonOf, postFiles, read } from "../api/client";
import { CALM_MS } from "../api/queries";
import type { StoredModel } from "../api/types";
import { bytes, count, typed } from "../format/text";
import { DropZone } from "../kit/DropZone";
import { useMayChange } from "../kit/hooks";
import { Ago } from "../kit/marks";
import { PagedList } from "../kit/PagedList";
import { PageHeader } from "../kit/page";
import { useOrder } from "../kit/sorting";
import { Empty, Refusal } from "../kit/states";
import { Versions } from "../registry/marks";
import { LastMetric } from "./LastMetric";
import { useModelFilters } from "./ModelFilters";

export const nameOf = (model: StoredModel) => model.job ?? `imported-${model.id.slice(0, 8)}`;

export function ModelsPage() {
  const { filters, controls, isFiltered } = useModelFilters();
  const [order, [job, rounds, size, created]] = useOrder(
    [
      { column: "job", name: "Model" },
      { column: "rounds", name: "Rounds", isNumeric: true, descending: true },
      { column: "size", name: "Size", isNumeric: true, descending: true },
      { column: "created", name: "Created", isNumeric: true, descending: true },
    ],
    { column: "created", descending: true },
  );
  const query = { ...filters, sort: order.column, order: order.descending ? "desc" : "asc" } as const;
  return (
    <>
      <PageHeader title="Models" />
      {useMayChange() && <Importer />}
      {controls}
      <PagedList
        label="Models"
        queryKey={["models", query]}
        order={["First", "Next"]}
        everyMs={CALM_MS}
        fetchPage={(page) => read(api.GET("/api/v1/models", { params: { query: { ...page, ...query } } }))}
        headings={[job, "Registered as", "Dataset", "Objective", "Metric", rounds, size, created]}
        row={(model) => (
          <tr key={model.id}>
            <td>
              <Link className="name" to={`/models/${model.id}`}>
                {nameOf(model)}
              </Link>
            </td>
            <td className="wrapped">{model.versions.length > 0 ? <Versions model={model} /> : "–"}</td>
            <td className="clipped">{model.dataset_name ?? "–"}</td>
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
          isFiltered ? (
            <Empty icon={SearchX} title="No model matches">
              Try other words or fewer filters.
            </Empty>
          ) : (
            <Empty icon={Box} title="No models yet">
              Each job that completes leaves its model here, and the model outlives the job.
            </Empty>
          )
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
