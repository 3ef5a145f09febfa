import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { datasetQuery } from "../api/queries";
import { type Fact, Facts } from "../kit/page";
import { isLocal, type JobData, textsOf } from "./draft";

/** A job's datasets, and the roles of their columns. */
export function DataFacts({ data: { train, evals, ...roles } }: { data: JobData }) {
  const sets = [{ name: "train", dataset: train }, ...(evals ?? [])];
  return (
    <Facts
      facts={[
        ...sets.map(({ name, dataset }): Fact => [name, <DatasetLink key={name} id={dataset} />]),
        ...Object.entries(textsOf(roles)),
      ]}
    />
  );
}

function DatasetLink({ id }: { id: string }) {
  const { data } = useQuery({ ...datasetQuery(id), enabled: !isLocal(id) });
  return data ? <Link to={`/datasets/${id}`}>{data.filename}</Link> : id;
}
