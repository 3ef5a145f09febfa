import { useQueries, useQuery } from "@tanstack/react-query";
import { Trophy } from "lucide-react";
import { modelQuery } from "../api/queries";
import type { Comparison, ComparisonRequest, RegisteredModel } from "../api/types";
import { useDataset } from "../datasets/DatasetField";
import { number, plural } from "../format/text";
import { Card, Table } from "../kit/page";
import { Loading, Refusal, Warnings } from "../kit/states";
import { Promote } from "./MoveAlias";
import { Aliases, aliasesOf, VersionLink } from "./marks";
import { comparisonQuery } from "./queries";

export function ComparisonCard({
  registered,
  request,
}: {
  registered: RegisteredModel;
  request: ComparisonRequest;
}) {
  const { data: comparison, error, refetch, isFetching } = useQuery(comparisonQuery(request));
  if (error && !isFetching) {
    return (
      <Refusal error={error}>
        <div className="toolbar">
          <button type="button" className="button" onClick={() => refetch()}>
            Try again
          </button>
        </div>
      </Refusal>
    );
  }
  return (
    <Card
      flush
      title="Scores"
      note={
        comparison
          ? `on all ${plural(comparison.rows, "row")} of ${comparison.dataset_name}`
          : "Scoring every row…"
      }
    >
      {comparison ? (
        <>
          <Cautions comparison={comparison} />
          <Scores registered={registered} comparison={comparison} />
        </>
      ) : (
        <Loading />
      )}
    </Card>
  );
}

/** The service's warnings, and which versions have seen these rows in training. */
function Cautions({ comparison: { dataset: id, results } }: { comparison: Comparison }) {
  const { dataset } = useDataset(id);
  const models = useQueries({ queries: results.map(({ model }) => modelQuery(model)) });
  const trainedOnIt = results
    .filter((_, index) => {
      const model = models[index]?.data;
      return model && (model.dataset === id || (dataset && model.dataset_hash === dataset.content_hash));
    })
    .map(({ model_version }) => model_version);
  const warnings = results.flatMap(({ model_version, warnings }) =>
    warnings.map((warning) => `Version ${model_version}: ${warning}`),
  );
  if (trainedOnIt.length > 0) {
    const versions = `${trainedOnIt.length > 1 ? "versions" : "version"} ${trainedOnIt.join(", ")}`;
    warnings.unshift(`The scores of ${versions} are optimistic, because this dataset was used in training.`);
  }
  return (
    warnings.length > 0 && (
      <div className="card-body stack">
        <Warnings warnings={warnings} />
      </div>
    )
  );
}

function Scores({
  registered,
  comparison: { metrics, results },
}: {
  registered: RegisteredModel;
  comparison: Comparison;
}) {
  const bests = metrics.map(({ name, higher_is_better }) => {
    const scores = results.flatMap((result) => result.scores[name] ?? []);
    return scores.length > 1 ? (higher_is_better ? Math.max : Math.min)(...scores) : undefined;
  });
  return (
    <Table
      label="Scores"
      headings={[
        "Version",
        ...metrics.map(
          ({ name, higher_is_better }) => `#${name} (${higher_is_better ? "higher" : "lower"} is better)`,
        ),
        <span key="" className="unseen">
          Actions
        </span>,
      ]}
    >
      {results.map(({ model_version, scores }) => {
        const version = Number(model_version);
        return (
          <tr key={version}>
            <th scope="row">
              <VersionLink short name={registered.name} version={version} />{" "}
              <Aliases aliases={aliasesOf(registered, version)} />
            </th>
            {metrics.map(({ name }, column) => (
              <td key={name} className="numeric">
                {bests[column] !== undefined && scores[name] === bests[column] ? (
                  <span className="status good">
                    <Trophy size={14} role="img" aria-label="Best" />
                    {number(scores[name])}
                  </span>
                ) : (
                  number(scores[name])
                )}
              </td>
            ))}
            <td>
              <div className="actions">
                <Promote registered={registered} version={version} />
              </div>
            </td>
          </tr>
        );
      })}
    </Table>
  );
}
