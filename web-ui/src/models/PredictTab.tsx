import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Dices, Eraser } from "lucide-react";
import { useState } from "react";
import { api, read } from "../api/client";
import { previewQuery } from "../api/queries";
import type { ModelFeature } from "../api/types";
import { Field, SearchBox } from "../kit/controls";
import { useSettled } from "../kit/hooks";
import { Card } from "../kit/page";
import { Loading, Refusal } from "../kit/states";
import { isLocal } from "../new-job/draft";
import { Explanation } from "./Explanation";
import { useShownModel } from "./ModelPage";

const MOST_FIELDS = 60;
const MOST_MENU_ITEMS = 200;
const EXAMPLES: Record<string, string> = {
  boolean: "true or false",
  date: "A date, such as 2024-01-31",
  timestamp: "A date and time, such as 2024-01-31 18:00",
  time: "A time, such as 18:00",
  duration: "A duration, such as 2 days 06:00:00",
};

export function PredictTab() {
  const { model, signature, job } = useShownModel();
  const train = job?.data?.train ?? "";
  const preview = useQuery({ ...previewQuery(train), enabled: train !== "" && !isLocal(train) }).data;
  const [sample, setSample] = useState<number | null>(0);
  const [edits, setEdits] = useState(new Map<string, string>());
  const [search, setSearch] = useState("");
  const [rounds, setRounds] = useState("");
  const chosenRounds = useSettled(rounds.trim());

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
  const cells = sample === null ? undefined : preview?.rows[sample % preview.rows.length];
  const sampled = valuesOf(preview?.columns ?? [], cells ?? []);
  const textOf = (name: string) => edits.get(name) ?? sampled.get(name) ?? "";
  const startFrom = (row: number | null) => {
    setSample(row);
    setEdits(new Map());
  };

  const settled = useSettled(JSON.stringify(features.map(({ name }) => [name, textOf(name) || null])));
  const prediction = useQuery({
    queryKey: ["prediction", model.id, settled, chosenRounds],
    queryFn: async () => {
      const entries: [string, string | null][] = JSON.parse(settled);
      const body = {
        rows: [Object.fromEntries(entries)],
        margins: true,
        contributions: true,
        rounds: chosenRounds || undefined,
      };
      const answer = await read(
        api.POST("/api/v1/models/{id}/predict", { params: { path: { id: model.id } }, body }),
      );
      return { row: new Map(entries), answer };
    },
    placeholderData: keepPreviousData,
  });
  const shown = features
    .filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()))
    .slice(0, MOST_FIELDS);

  return (
    <div className="halves">
      <Card
        title="A row"
        note={cells && edits.size === 0 && "from the training data"}
        tools={
          <>
            {preview && (
              <button type="button" className="button" onClick={() => startFrom((sample ?? -1) + 1)}>
                <Dices size={14} />
                Another row
              </button>
            )}
            <button type="button" className="button" onClick={() => startFrom(null)}>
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
                text={textOf(feature.name)}
                onChange={(text) => setEdits(new Map(edits).set(feature.name, text))}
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
            onChange={setRounds}
            placeholder={`the first ${model.default_rounds ?? model.rounds} of ${model.rounds}`}
            help="best, all, a number of first rounds, or a range such as 10:20"
          />
        </div>
      </Card>
      <Card title="Prediction">
        <Refusal error={prediction.error} />
        {prediction.isPending && <Loading />}
        {prediction.data && <Explanation {...prediction.data} signature={signature} />}
      </Card>
    </div>
  );
}

/** A row by its features' names. A sparse one has them all in one cell, as in "3:1.5 10:1". */
function valuesOf(columns: string[], cells: string[]): Map<string, string> {
  return new Map(
    cells.flatMap((cell, column): [string, string][] => {
      const name = columns[column] ?? "";
      const pairs = name === "features" ? [...cell.matchAll(/(\d+):(\S+)/g)] : [];
      return [[name, cell], ...pairs.map(([, index, value = ""]): [string, string] => [`f${index}`, value])];
    }),
  );
}

/** Text is read as it was in training, which need not be how this user writes. */
function helpFor({ kind, decimal, date_order }: ModelFeature): string | undefined {
  if (decimal === "comma") {
    return "With a decimal comma: 1.200 is twelve hundred";
  }
  const order = { dmy: "; 01/02/2024 is in February", mdy: "; 01/02/2024 is in January" };
  const example = EXAMPLES[kind];
  return example && example + (date_order === "dmy" || date_order === "mdy" ? order[date_order] : "");
}

function FeatureField({
  feature,
  text,
  onChange,
}: {
  feature: ModelFeature;
  text: string;
  onChange: (text: string) => void;
}) {
  const { name, type, categories } = feature;
  const isMenu = type === "categorical" && categories.length <= MOST_MENU_ITEMS;
  const choices = [...new Set(["", ...categories, text])];
  return (
    <Field
      label={name}
      value={text}
      onChange={onChange}
      placeholder="missing"
      help={helpFor(feature)}
      options={isMenu ? choices.map((choice) => [choice, choice || "missing"]) : undefined}
      suggestions={
        isMenu || type === "numeric"
          ? undefined
          : categories.filter((category) => category.startsWith(text)).slice(0, 50)
      }
    />
  );
}
