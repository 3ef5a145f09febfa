import { useQuery } from "@tanstack/react-query";
import { ChartScatter } from "lucide-react";
import { sampleQuery } from "../api/queries";
import type { ScoredSample } from "../api/types";
import { DatasetField, useDataset } from "../datasets/DatasetField";
import { ReadingNotes } from "../datasets/ReadingNotes";
import { Uploader } from "../datasets/Uploader";
import { count, plural } from "../format/text";
import { Field } from "../kit/controls";
import { useMayChange, useUrlState } from "../kit/hooks";
import { Card } from "../kit/page";
import { Empty, Loaded, Notice } from "../kit/states";
import { useShownModel } from "../models/ModelPage";
import { isMulticlass, outputIn, outputNames } from "../models/outputs";
import { stated } from "../new-job/draft";
import { Fit } from "./Fit";
import { Shap } from "./Shap";

const ROWS = 20_000;
const EXPLAINED_ROWS = 500;

const extentOf = (sample?: ScoredSample) =>
  sample &&
  (sample.predictions.length < sample.dataset_rows
    ? `on a sample of ${count(sample.predictions.length)} of ${plural(sample.dataset_rows, "row")}`
    : `on all ${plural(sample.dataset_rows, "row")}`);

export function EvaluateTab() {
  const { model, signature } = useShownModel();
  const [params, change] = useUrlState();
  const mayChange = useMayChange();
  const id = params.get("dataset") ?? "";
  const { dataset } = useDataset(id);
  const output = outputIn(params, signature) ?? 0;
  const names = outputNames(signature, model);
  const columns = dataset?.columns.map(({ name }) => name) ?? [];
  const trained = model.label?.[model.label.length > 1 ? output : 0];
  const label = [params.get("label"), trained].find((name) => name && columns.includes(name)) ?? "";
  const isReady = dataset?.status === "Ready";
  const fit = useQuery({
    ...sampleQuery(model.id, { dataset: id, rows: ROWS, label, output }),
    enabled: isReady && label !== "",
  });
  const shap = useQuery({
    ...sampleQuery(model.id, { dataset: id, rows: EXPLAINED_ROWS, explain: true, output }),
    enabled: isReady,
  });
  const { missing, default_missing } = model.read_options ?? {};
  const choose = (chosen: string) => change({ dataset: chosen });
  return (
    <>
      <div className="card card-body stack">
        <div className="fields wide">
          <DatasetField label="Dataset" none="Choose…" id={id} onChange={choose} />
          {dataset && (
            <Field
              label="Actual values"
              value={label}
              options={[["", "None"], ...columns.map((name) => [name, name] as const)]}
              onChange={(name) => change({ label: name })}
            />
          )}
          {names.length > 1 && (
            <Field
              label={isMulticlass(signature) ? "Class" : "Output"}
              value={String(output)}
              options={names.map((name, index) => [String(index), name])}
              onChange={(chosen) =>
                change({ output: chosen, label: (model.label?.length ?? 0) > 1 ? "" : label })
              }
            />
          )}
        </div>
        {mayChange && <Uploader compact options={stated({ missing, default_missing })} onUploaded={choose} />}
        {dataset && (
          // The model says how its features are read, but the label is read as the dataset has it.
          <ReadingNotes
            key={id}
            dataset={dataset}
            ignored={columns.filter((name) => name !== label)}
            onRead={choose}
          />
        )}
        {dataset?.content_hash && dataset.content_hash === model.dataset_hash && (
          <Notice tone="warning">
            The model was trained on this file, so it will do worse on new rows than it does here.
          </Notice>
        )}
      </div>
      {!isReady && (
        <Empty icon={ChartScatter} title="Choose a dataset">
          Rows that the model has not seen, with their labels, show how good it is.
        </Empty>
      )}
      {isReady && label && (
        <Card title="Fit" note={extentOf(fit.data)}>
          <Loaded query={fit}>
            {(sample) => (
              <Fit sample={sample} signature={signature} output={output} outputName={names[output] ?? ""} />
            )}
          </Loaded>
        </Card>
      )}
      {isReady && (
        <Card title="SHAP summary" note={extentOf(shap.data)}>
          <Loaded query={shap}>
            {(sample) => <Shap sampled={sample.features} features={signature.features} />}
          </Loaded>
        </Card>
      )}
    </>
  );
}
