import type { Search } from "../api/types";
import { typed } from "../format/text";
import { CodeBlock } from "../kit/controls";
import { Card, type Fact, Facts } from "../kit/page";
import { DataFacts } from "../new-job/DataFacts";
import { specOf } from "../new-job/draft";
import { ParameterFacts } from "../new-job/ParameterFacts";
import { RequestCard } from "../new-job/RequestCard";
import { useShownJob } from "./JobPage";

const factsOf = (fields: object): Fact[] =>
  Object.entries(fields).map(([name, value]) => [name, typed(value)]);

const spaceTexts = ({ space }: Search) =>
  Object.fromEntries(
    Object.entries(space ?? {}).map(([name, { min, max, log, choices }]) => [
      name,
      choices ?? `${min} to ${max}${log ? ", on a log scale" : ""}`,
    ]),
  );

export function SpecTab() {
  const { job } = useShownJob();
  const spec = specOf(job);
  const { data, code, search, scoring, params: _, ...rest } = spec;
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
        {scoring && (
          <Card title="Batch scoring">
            <Facts facts={factsOf(scoring)} />
          </Card>
        )}
        {search && (
          <Card title="Search">
            <Facts
              facts={factsOf({
                method: "bayesian",
                ...search,
                space: search.space ? "" : "built in",
                ...spaceTexts(search),
              })}
            />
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
