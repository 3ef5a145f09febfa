import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { datasetQuery, descriptionQuery, previewQuery, recentDatasetsQuery } from "../api/queries";
import type { Dataset } from "../api/types";
import { Preview } from "../datasets/Preview";
import { Uploader } from "../datasets/Uploader";
import { bytes, plural, sentence } from "../format/text";
import { Field, Segments } from "../kit/controls";
import { Card } from "../kit/page";
import { Loaded, Notice } from "../kit/states";
import { ColumnRoles } from "./ColumnRoles";
import { isLocal, type JobData } from "./draft";
import { guessRoles, listOf, looksBinary, withOnlyLabel } from "./roles";

/** A dataset's roles: as edited, or carried over from a dataset with the same label, or guessed. */
export function useJobData(id: string, edited: JobData | undefined) {
  const enabled = id !== "" && !isLocal(id);
  const description = useQuery({ ...descriptionQuery(id), enabled }).data;
  const preview = useQuery({ ...previewQuery(id), enabled }).data;
  if (!description) {
    return { data: isLocal(id) ? edited : undefined };
  }
  const { columns, rows } = description;
  const has = (name: string) => columns.some((column) => column.name === name);
  const fits =
    edited &&
    (edited.train === id || (edited.label && [...listOf(edited.label), ...listOf(edited.ignore)].every(has)));
  const data: JobData = fits ? { ...edited, train: id } : guessRoles(id, columns, rows);
  const label = columns.find((column) => column.name === data.label);
  const place = preview?.columns.indexOf(label?.name ?? "") ?? -1;
  const drop_missing_labels = data.drop_missing_labels ?? (label?.missing_count ? true : undefined);
  return {
    data: { ...data, drop_missing_labels },
    isBinary: looksBinary(label, preview?.rows.map((row) => row[place] ?? "") ?? [""]),
  };
}

export const datasetOptions = (datasets: Dataset[]) =>
  datasets.map((dataset) => [dataset.id, `${dataset.filename} (${plural(dataset.rows, "row")})`] as const);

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
  const recent = useQuery(recentDatasetsQuery).data ?? [];
  const dataset = useQuery({ ...datasetQuery(id), enabled: id !== "" }).data;
  const description = useQuery({ ...descriptionQuery(id), enabled: id !== "" });
  const datasets = dataset && !recent.some((other) => other.id === id) ? [dataset, ...recent] : recent;
  const labels = listOf(data?.label);
  const unlabelled = description.data?.columns.find(({ name }) => name === data?.label)?.missing_count ?? 0;
  const notes = dataset?.notes.filter(
    (note) => !listOf(data?.ignore).some((name) => note.includes(`column '${name}'`)),
  );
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
        <Uploader compact={id !== ""} onUploaded={(uploaded) => onDataset(uploaded.id)} />
        {datasets.length > 0 && (
          <div className="fields wide">
            <Field
              label={id ? "Dataset" : "Or use a dataset"}
              value={id}
              options={[["", "Choose…"], ...datasetOptions(datasets)]}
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
        )}
        {data && unlabelled > 0 && (
          <label className="toolbar">
            <input
              type="checkbox"
              checked={data.drop_missing_labels ?? false}
              onChange={(event) => onChange({ ...data, drop_missing_labels: event.target.checked })}
            />
            Leave out the {plural(unlabelled, "row")} without a label, instead of failing
          </label>
        )}
        {notes?.map((note) => (
          <Notice key={note} tone="info">
            {sentence(note)}
          </Notice>
        ))}
      </div>
      {id && (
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
