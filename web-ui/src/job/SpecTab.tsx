import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { datasetQuery } from "../api/queries";
import type { JobSpec } from "../api/types";
import { typed } from "../format/text";
import { CodeBlock } from "../kit/controls";
import { Card, type Fact, Facts } from "../kit/page";
import { specOf } from "../new-job/draft";
import { ParameterFacts, useParameterDefaults } from "../new-job/ParameterFacts";
import { RequestCard } from "../new-job/RequestCard";
import { useShownJob } from "./JobPage";

const factsOf = (fields: object): Fact[] =>
  Object.entries(fields).map(([name, value]) => [name, typed(value)]);

export function SpecTab() {
  const { job } = useShownJob();
  const spec = specOf(job, useParameterDefaults());
  const { data, code, params: _, ...rest } = spec;
  const { source, ...codeSettings } = code ?? {};
  return (
    <div className="halves">
      <div className="stack">
        {data && (
          <Card title="Data">
            <DataFacts data={data} />
          </Card>
        )}
        {code && (
          <Card title="Code">
            <div className="stack">
              {source && <CodeBlock label="the source" code={source} />}
              <Facts facts={factsOf(codeSettings)} />
            </div>
          </Card>
        )}
        <Card title="Job">
          <Facts
            facts={factsOf({
              runtime: job.runtime,
              num_nodes: job.num_nodes,
              ...rest,
              team: job.team,
              id: job.id,
            })}
          />
        </Card>
        {data && (
          <Card title="Parameters">
            <ParameterFacts params={job.params ?? {}} />
          </Card>
        )}
      </div>
      <RequestCard spec={spec} />
    </div>
  );
}

function DataFacts({ data: { train, evals, ...roles } }: { data: NonNullable<JobSpec["data"]> }) {
  const sets = [{ name: "train", dataset: train }, ...(evals ?? [])];
  return (
    <Facts
      facts={[
        ...sets.map(({ name, dataset }): Fact => [name, <DatasetLink key={name} id={dataset} />]),
        ...factsOf(roles),
      ]}
    />
  );
}

function DatasetLink({ id }: { id: string }) {
  const { data, isError } = useQuery(datasetQuery(id));
  return isError ? id : <Link to={`/datasets/${id}`}>{data?.filename ?? id}</Link>;
}
