import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { descriptionQuery } from "../api/queries";
import { DatasetField, useDataset } from "../datasets/DatasetField";
import { Preview } from "../datasets/Preview";
import { ReadingNotes } from "../datasets/ReadingNotes";
import { Uploader } from "../datasets/Uploader";
import { bytes, plural } from "../format/text";
import { Checkbox, Field, Segments } from "../kit/controls";
import { Card } from "../kit/page";
import { Loaded } from "../kit/states";
import { ColumnRoles } from "./ColumnRoles";
import { isLocal, type JobData } from "./draft";
import { guessRoles, listOf, withOnlyLabel } from "./roles";

/** A dataset's roles: as edited, or carried over from a dataset with the same label, or guessed. */
export function useJobData(id: string, edited: JobData | undefined) {
  const { dataset } = useDataset(id);
  const description = useQuery({ ...descriptionQuery(id), enabled: dataset?.status === "Ready" }).data;
  if (!dataset || !description) {
    return { data: isLocal(id) ? edited : undefined, isZeroOrOne: false };
  }
  const { columns, rows } = description;
  const has = (name: string) => columns.some((column) => column.name === name);
  const fits =
    edited &&
    (edited.train === id || (edited.label && [...listOf(edited.label), ...listOf(edited.ignore)].every(has)));
  const data: JobData = fits
    ? { ...edited, train: id }
    : { ...guessRoles(id, columns, rows), evals: edited?.evals };
  const label = columns.find((column) => column.name === data.label);

  const drop_missing_labels = data.drop_missing_labels ?? (label?.missing_count ? true : undefined);
  return {
    data: { ...data, drop_missing_labels },
    columns: columns.map(({ name }) => name),
    isZeroOrOne:
      listOf(data.label).length > 0 &&
      listOf(data.label).every((name) =>
        columns.some((column) => column.name === name && column.zero_or_one),
      ),
  };
}

const VIEWS = [
  ["columns", "Columns"],
  ["rows", "First rows"],
] as const;

export function DataStep(props: {
  id: string;
  data: JobData | undefined;
  labelError?: string;
  onDataset: (id: string) => void;
  onChange: (data: JobData) => void;
}) {
  const { id, data, onDataset, onChange } = props;
  const [view, setView] = useState("columns");
  const { dataset } = useDataset(id);
  const isReady = dataset?.status === "Ready";
  const description = useQuery({ ...descriptionQuery(id), enabled: isReady });
  const labels = listOf(data?.label);
  const unlabelled = description.data?.columns.find(({ name }) => name === data?.label)?.missing_count ?? 0;
  return (
    <Card
      flush
      title="Data"
      note={
        dataset &&
        `${plural(dataset.rows, "row")}, ${plural(dataset.columns.length + dataset.sparse_features, "column")}, ${bytes(dataset.size_bytes)}`
      }
      tools={data && <Segments label="View" value={view} options={VIEWS} onChange={setView} />}
    >
      <div className="card-body stack">
        <Uploader compact={id !== ""} onUploaded={onDataset} />
        <div className="fields wide">
          <DatasetField
            label={id ? "Dataset" : "Or use a dataset"}
            none="Choose…"
            id={id}
            onChange={onDataset}
          />
          {data && (
            <Field
              label="Label"
              help="The column to predict."
              error={props.labelError}
              value={labels.length === 1 ? (labels[0] ?? "") : ""}
              options={[
                ["", labels.length > 1 ? plural(labels.length, "column") : "None"],
                ...(description.data?.columns ?? []).map(({ name }) => [name, name] as const),
              ]}
              onChange={(name) => onChange(withOnlyLabel(data, name))}
            />
          )}
        </div>
        {data && unlabelled > 0 && (
          <Checkbox
            checked={data.drop_missing_labels ?? false}
            onChange={(drop_missing_labels) => onChange({ ...data, drop_missing_labels })}
          >
            Leave out the {plural(unlabelled, "row")} without a label, instead of failing
          </Checkbox>
        )}
        {dataset && (
          <ReadingNotes key={id} dataset={dataset} ignored={listOf(data?.ignore)} onRead={onDataset} />
        )}
      </div>
      {isReady && (
        <div className="data-view">
          <Loaded query={description}>
            {({ columns, rows }) =>
              view === "rows" || !data ? (
                <Preview id={id} />
              ) : (
                <ColumnRoles columns={columns} rows={rows} data={data} onChange={onChange} />
              )
            }
          </Loaded>
        </div>
      )}
    </Card>
  );
}
