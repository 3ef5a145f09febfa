import { useQuery } from "@tanstack/react-query";
import { Scale } from "lucide-react";
import { useState } from "react";
import { parametersQuery } from "../api/queries";
import type { ComparisonRequest } from "../api/types";
import { distinct } from "../charts/metrics";
import { DatasetField } from "../datasets/DatasetField";
import { Uploader } from "../datasets/Uploader";
import { namesIn } from "../format/text";
import { Checkbox, Field, Folded } from "../kit/controls";
import { useMayChange, useUrlState } from "../kit/hooks";
import { stated } from "../new-job/draft";
import { ComparisonCard } from "./ComparisonCard";
import { Aliases, aliasesOf } from "./marks";
import { recentVersionsQuery } from "./queries";
import { useShownName } from "./RegisteredPage";

const COLUMNS = [
  ["label", "Label", "each model's own"],
  ["weight", "Row weight", "none"],
  ["qid", "Ranking query", "none"],
  ["label_lower_bound", "Label's lower bound", "none"],
  ["label_upper_bound", "Label's upper bound", "none"],
] as const;

/** As they are typed, and as the address keeps them. */
type Texts = Partial<Record<"versions" | "dataset" | "metrics" | (typeof COLUMNS)[number][0], string>>;

const versionsIn = (text = "") => namesIn(text).map(Number).filter(Number.isInteger);

function requestOf(name: string, texts: Texts): ComparisonRequest {
  return stated({
    ...Object.fromEntries(COLUMNS.map(([column]) => [column, texts[column]])),
    models: versionsIn(texts.versions).map((version) => `${name}@${version}`),
    dataset: texts.dataset ?? "",
    metrics: namesIn(texts.metrics ?? ""),
    label: namesIn(texts.label ?? ""),
  });
}

/** Scores versions on the same rows. That reads a whole dataset, so it waits for the button. */
export function CompareTab() {
  const registered = useShownName();
  const [params, change] = useUrlState();
  const asked: Texts = Object.fromEntries(params);
  const [texts, setTexts] = useState(asked);
  const recent = useQuery(recentVersionsQuery(registered.name)).data ?? [];
  const metrics = useQuery(parametersQuery).data?.find(({ name }) => name === "eval_metric")?.choices;
  const mayChange = useMayChange();

  const aliased = Object.values(registered.aliases);
  const likely = distinct([registered.latest_version, ...aliased]);
  const chosen =
    texts.versions === undefined
      ? likely.length > 1
        ? likely
        : recent.slice(0, 2)
      : versionsIn(texts.versions);
  const offered = distinct([...recent, ...aliased, ...chosen]).sort((a, b) => b - a);
  const bound = (name: keyof Texts) => ({
    value: texts[name] ?? "",
    onChange: (text: string) => setTexts((before) => ({ ...before, [name]: text })),
  });
  const tick = (version: number, ticked: boolean) =>
    bound("versions").onChange(
      offered.filter((each) => (each === version ? ticked : chosen.includes(each))).join(),
    );
  const dataset = bound("dataset");

  return (
    <>
      <div className="card card-body stack">
        <fieldset className="version-choices">
          <legend>Versions</legend>
          {offered.map((version) => (
            <Checkbox
              key={version}
              checked={chosen.includes(version)}
              onChange={(ticked) => tick(version, ticked)}
            >
              Version {version} <Aliases aliases={aliasesOf(registered, version)} />
            </Checkbox>
          ))}
        </fieldset>
        <div className="fields wide">
          <DatasetField
            label="Dataset"
            none="Choose…"
            help="Rows that no version was trained on."
            id={dataset.value}
            onChange={dataset.onChange}
          />
          <Field
            {...bound("metrics")}
            label="Metrics"
            placeholder="those of training"
            suggestions={metrics}
            help="Any eval_metric. Put commas between them."
          />
        </div>
        {mayChange && <Uploader compact onUploaded={dataset.onChange} />}
        <Folded summary="Columns" hasError={false}>
          <div className="fields">
            {COLUMNS.map(([column, label, placeholder]) => (
              <Field key={column} {...bound(column)} label={label} placeholder={placeholder} />
            ))}
          </div>
        </Folded>
        <div>
          <button
            type="button"
            className="button primary"
            disabled={chosen.length === 0 || !texts.dataset}
            onClick={() => change({ ...texts, versions: chosen.join() })}
          >
            <Scale size={14} />
            Compare versions
          </button>
        </div>
      </div>
      {asked.dataset && asked.versions && (
        <ComparisonCard registered={registered} request={requestOf(registered.name, asked)} />
      )}
    </>
  );
}
