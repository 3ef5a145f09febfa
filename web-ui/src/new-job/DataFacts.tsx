import { DatasetLink } from "../datasets/DatasetField";
import { type Fact, Facts } from "../kit/page";
import { type JobData, textsOf } from "./draft";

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
