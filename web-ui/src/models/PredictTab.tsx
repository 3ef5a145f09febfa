import { useQuery } from "@tanstack/react-query";
import { Dices, Eraser } from "lucide-react";
import { useState } from "react";
import { useLocation, useNavigate } from "react-router";
import { ApiError, api, read } from "../api/client";
import { sampleQuery } from "../api/queries";
import type { ModelFeature, PredictResponse } from "../api/types";
import { Field, SearchBox } from "../kit/controls";
import { useSettled, useUrlState } from "../kit/hooks";
import { Card } from "../kit/page";
import { Loading, Notice, Refusal } from "../kit/states";
import { Explanation } from "./Explanation";
import { FeatureField } from "./FeatureField";
import { useShownModel } from "./ModelPage";
import { cellOf, hashOf, type Row, rowIn, sampledRow } from "./row";

const MOST_FIELDS = 60;

export function PredictTab() {
  const { model, signature, dataset } = useShownModel();
  const { hash, search: query } = useLocation();
  const navigate = useNavigate();
  const [params, change] = useUrlState();
  const [turn, setTurn] = useState(0);
  const [search, setSearch] = useState("");
  const sample = useQuery({
    ...sampleQuery(model.id, { dataset, rows: 20, first: true, explain: true }),
    enabled: Boolean(dataset),
  });

  const gain = new Map(Object.entries(model.importances?.total_gain ?? {}));
  const features: ModelFeature[] = [
    ...signature.base_margin_columns.map((name) => ({
      name,
      type: "numeric",
      kind: "number",
      categories: [],
    })),
    ...signature.features.toSorted((a, b) => (gain.get(b.name) ?? 0) - (gain.get(a.name) ?? 0)),
  ];
  const sampled = (index: number) =>
    sampledRow(features, sample.data?.features ?? [], index % (sample.data?.predictions.length ?? 1));
  const row = rowIn(hash) ?? sampled(0);
  const show = (next: Row) =>
    navigate(
      { search: query, hash: hashOf(next) },
      { replace: true, preventScrollReset: true, flushSync: true },
    );

  const cells = new Map(
    features.map((feature) => [
      feature.name,
      cellOf(feature, row.get(feature.name) ?? "", signature.missing),
    ]),
  );
  const mistaken = [...cells].filter(([, { error }]) => error).map(([name]) => name);
  const isAwaitingRow = sample.isLoading && !rowIn(hash);
  const rounds = params.get("rounds") ?? "";
  const { answer, error } = usePrediction(
    model.id,
    mistaken.length > 0 || isAwaitingRow
      ? undefined
      : {
          rows: [Object.fromEntries([...cells].map(([name, { value }]) => [name, value]))],
          rounds: rounds.trim() || undefined,
        },
  );
  const shown = features
    .filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()))
    .slice(0, MOST_FIELDS);
  const refused = shown.find(({ name }) => error instanceof ApiError && error.field === name)?.name;
  const toCorrect = refused ? [refused] : mistaken;

  if (isAwaitingRow) {
    return <Loading />;
  }
  return (
    <div className="halves">
      <Card
        title="A row"
        note={sample.data && hashOf(row) === hashOf(sampled(turn)) && "from the training data"}
        tools={
          <>
            {sample.data && (
              <button
                type="button"
                className="button"
                onClick={() => {
                  setTurn(turn + 1);
                  show(sampled(turn + 1));
                }}
              >
                <Dices size={14} />
                Another row
              </button>
            )}
            <button type="button" className="button" onClick={() => show(new Map())}>
              <Eraser size={14} />
              Clear
            </button>
          </>
        }
      >
        <div className="stack">
          {features.length > MOST_FIELDS && (
            <div className="toolbar">
              <SearchBox
                label={`Find among ${features.length} features`}
                value={search}
                onChange={setSearch}
              />
            </div>
          )}
          <div className="fields">
            {shown.map((feature) => (
              <FeatureField
                key={feature.name}
                feature={feature}
                value={row.get(feature.name) ?? ""}
                error={feature.name === refused ? error?.message : cells.get(feature.name)?.error}
                onChange={(text) => show(new Map(row).set(feature.name, text))}
              />
            ))}
          </div>
          <p className="help">
            The most important features come first. An empty field is a missing value
            {signature.missing.length > 0 && `, and so is ${signature.missing.join(" or ")}`}.
          </p>
          <Field
            label="Rounds"
            value={rounds}
            onChange={(text) => change({ rounds: text })}
            placeholder={`the first ${model.default_rounds ?? model.rounds} of ${model.rounds}`}
            help="best, all, a number of first rounds, or a range such as 10:20"
          />
        </div>
      </Card>
      <Card title="Prediction">
        {toCorrect.length > 0 ? (
          <Notice tone="warning">Correct {toCorrect.join(", ")} first.</Notice>
        ) : error ? (
          <Refusal error={error} />
        ) : answer ? (
          <Explanation row={row} answer={answer} />
        ) : (
          <Loading />
        )}
      </Card>
    </div>
  );
}

/** Gives nothing while the request is being typed or sent, so that an answer is never another row's. */
function usePrediction(id: string, request: object | undefined) {
  const text = request ? JSON.stringify(request) : "";
  const isSettled = useSettled(text) === text;
  const { data, error } = useQuery({
    queryKey: ["prediction", id, text],
    queryFn: () => predict(id, text),
    enabled: isSettled && text !== "",
    staleTime: Number.POSITIVE_INFINITY,
  });
  return { answer: data, error };
}

/** Some imported models have no contributions, and very wide ones too many. They still predict. */
async function predict(id: string, request: string): Promise<PredictResponse> {
  const ask = (contributions: boolean) =>
    read(
      api.POST("/api/v1/models/{id}/predict", {
        params: { path: { id } },
        body: { ...JSON.parse(request), margins: true, contributions },
      }),
    );
  try {
    return await ask(true);
  } catch (error) {
    if (!(error instanceof ApiError && ["invalid_model", "too_large"].includes(error.code))) {
      throw error;
    }
    const answer = await ask(false);
    return { ...answer, warnings: [...answer.warnings, `there are no contributions: ${error.message}`] };
  }
}
