import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { modelQuery } from "../api/queries";
import type { Scoring } from "../api/types";
import { DatasetField, useDataset } from "../datasets/DatasetField";
import { ReadingNotes } from "../datasets/ReadingNotes";
import { Uploader } from "../datasets/Uploader";
import { namesIn, plural, sentence, typed } from "../format/text";
import { Checkbox, Field, Folded } from "../kit/controls";
import { useSettled } from "../kit/hooks";
import { Card } from "../kit/page";
import { nameOf } from "../models/ModelsPage";
import { numberOrText, stated, textsOf } from "../new-job/draft";

const FORMATS = [
  ["parquet", "Parquet"],
  ["csv", "CSV"],
] as const;

const RARE_OPTIONS = [
  ["margins", "Add the raw margins"],
  ["leaf_indices", "Add the leaf that each tree chooses"],
  ["refuse_unseen", "Fail on a category that the model does not know"],
  ["waive_base_margin", "Score without the base margin that the model was trained with"],
] as const;

/** What a batch scoring job reads and writes. */
export function ScoringStep(props: {
  scoring: Scoring;
  errors: Record<string, string>;
  onChange: (changes: Partial<Scoring>) => void;
}) {
  const { scoring, errors, onChange } = props;
  const [texts, setTexts] = useState(textsOf(scoring));
  const reference = useSettled(scoring.model, 300);
  const model = useQuery({ ...modelQuery(reference), enabled: reference !== "" });
  const { dataset } = useDataset(scoring.dataset);
  const { missing, default_missing } = model.data?.read_options ?? {};
  const onDataset = (id: string) => onChange({ dataset: id });
  const bound = (name: keyof Scoring, parse: (text: string) => unknown = (text) => text.trim()) => ({
    value: texts[name] ?? "",
    error: errors[`scoring.${name}`] ?? errors[name],
    onChange: (text: string) => {
      setTexts({ ...texts, [name]: text });
      onChange({ [name]: parse(text) });
    },
  });
  const option = (name: "contributions" | (typeof RARE_OPTIONS)[number][0], label: string) => (
    <Checkbox
      key={name}
      checked={scoring[name] ?? false}
      onChange={(on) => onChange({ [name]: on || undefined })}
    >
      {label}
    </Checkbox>
  );
  return (
    <>
      <Card title="Model and data">
        <div className="stack">
          <div className="fields wide">
            <Field
              {...bound("model")}
              label="Model"
              placeholder="an id, or such as churn@champion"
              error={errors["scoring.model"] ?? (model.error ? sentence(model.error.message) : undefined)}
              help={
                model.data &&
                `${nameOf(model.data)}: ${typed(model.data.params.objective)}, ${plural(model.data.rounds, "round")}.`
              }
            />
            <DatasetField
              label="Dataset"
              none="Choose…"
              help="The rows to score."
              id={scoring.dataset}
              onChange={onDataset}
            />
          </div>
          <Uploader compact options={stated({ missing, default_missing })} onUploaded={onDataset} />
          {dataset && (
            <ReadingNotes
              key={dataset.id}
              dataset={dataset}
              ignored={scoring.keep ?? []}
              onRead={onDataset}
            />
          )}
        </div>
      </Card>
      <Card title="Output" note="Parts, with the rows in the dataset's order">
        <div className="stack">
          <div className="fields">
            <Field {...bound("format")} label="Format" options={FORMATS} />
            <Field
              {...bound("keep", namesIn)}
              label="Columns to copy"
              placeholder="such as customer_id"
              help="They are written beside the predictions. Put commas between them."
            />
            <Field
              {...bound("destination")}
              label="Destination"
              placeholder="kept for download"
              help="A new folder or s3:// prefix that your team may write to."
            />
          </div>
          {option("contributions", "Add each feature's SHAP contribution")}
          <Folded
            summary="More options"
            hasError={"scoring.rounds" in errors || "scoring.rows_per_part" in errors}
          >
            <div className="stack">
              <div className="fields">
                <Field
                  {...bound("rows_per_part", numberOrText)}
                  label="Rows per part"
                  placeholder="automatic"
                />
                <Field
                  {...bound("rounds")}
                  label="Rounds"
                  placeholder="as the model says"
                  help="best, all, a number, or a range such as 10:20."
                />
              </div>
              {RARE_OPTIONS.map(([name, label]) => option(name, label))}
            </div>
          </Folded>
        </div>
      </Card>
    </>
  );
}
