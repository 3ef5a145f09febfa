import { useQueries, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { isMissing } from "../api/client";
import { datasetQuery, recentDatasetsQuery } from "../api/queries";
import type { Dataset } from "../api/types";
import { distinct } from "../charts/metrics";
import { plural } from "../format/text";
import { Field } from "../kit/controls";
import { isLocal, stated, textsOf } from "../new-job/draft";

const added = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const shortId = (id: string) => id.slice(0, 8);

export const optionsText = ({ read_options }: Dataset) =>
  Object.entries(textsOf(stated(read_options)))
    .map(([name, text]) => `${name}=${text}`)
    .join(" ");

/** Enough to tell datasets of one name apart. */
const describe = (dataset: Dataset) =>
  [
    dataset.filename,
    shortId(dataset.id),
    plural(dataset.rows, "row"),
    added.format(new Date(dataset.created_at)),
    optionsText(dataset),
  ]
    .filter(Boolean)
    .join(" · ");

const storedDatasetQuery = (id: string) => ({ ...datasetQuery(id), enabled: id !== "" && !isLocal(id) });

export function useAnyDeleted(ids: string[]): boolean {
  return useQueries({ queries: distinct(ids).map(storedDatasetQuery) }).some(({ error }) => isMissing(error));
}

export function useDataset(id: string) {
  const query = useQuery(storedDatasetQuery(id));
  const isDeleted = isMissing(query.error);
  return { dataset: isDeleted ? undefined : query.data, isDeleted };
}

/** A menu of the newest datasets. It always shows the chosen one, be that old or deleted. */
export function DatasetField(props: {
  label: string;
  none: string;
  help?: string;
  id: string;
  onChange: (id: string) => void;
}) {
  const { id, none, ...field } = props;
  const recent = useQuery(recentDatasetsQuery).data ?? [];
  const { dataset, isDeleted } = useDataset(id);
  const options = recent.map((each) => [each.id, describe(each)] as const);
  if (id && !recent.some((each) => each.id === id)) {
    options.unshift([id, dataset ? describe(dataset) : `${shortId(id)}${isDeleted ? " (deleted)" : ""}`]);
  }
  return (
    <Field
      {...field}
      value={id}
      options={[["", none], ...options]}
      error={isDeleted ? "This dataset has been deleted. Choose another." : undefined}
    />
  );
}

/** `name` stands in once the dataset has been deleted. */
export function DatasetLink({ id, name }: { id: string; name?: string | null }) {
  const { dataset, isDeleted } = useDataset(id);
  if (isLocal(id)) {
    return id;
  }
  return (
    <>
      {dataset ? <Link to={`/datasets/${id}`}>{dataset.filename}</Link> : name}{" "}
      <span className="muted">
        {shortId(id)}
        {isDeleted && " (deleted)"}
      </span>
    </>
  );
}
