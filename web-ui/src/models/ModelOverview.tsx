import { ChartNoAxesColumn } from "lucide-react";
import { Bars } from "../charts/Bars";
import { isFoldSet, MEAN_SET, SPREAD_SET } from "../charts/folds";
import { distinct } from "../charts/metrics";
import { number } from "../format/text";
import { Segments } from "../kit/controls";
import { useUrlState } from "../kit/hooks";
import { Card, Table } from "../kit/page";
import { Empty } from "../kit/states";
import { ParameterFacts } from "../new-job/ParameterFacts";
import { VersionCard } from "../registry/VersionCard";
import { Lineage } from "./Lineage";
import { useShownModel } from "./ModelPage";

const MOST_BARS = 40;

const IMPORTANCES = [
  ["total_gain", "Total gain", "How much a feature's splits lowered the loss, in all."],
  ["gain", "Gain", "How much one of a feature's splits lowered the loss, on average."],
  ["weight", "Splits", "How many splits use a feature."],
  ["cover", "Cover", "How much of the data one of a feature's splits saw, on average."],
  ["total_cover", "Total cover", "How much of the data a feature's splits saw, in all."],
] as const;

export function ModelOverview() {
  const { model, signature } = useShownModel();
  const [params, change] = useUrlState();
  const [type, , meaning] = IMPORTANCES.find(([name]) => name === params.get("importance")) ?? IMPORTANCES[0];
  const ranked = Object.entries(model.importances?.[type] ?? {}).sort(([, a], [, b]) => b - a);
  const spreads = model.metrics[MEAN_SET] && model.metrics[SPREAD_SET];
  const sets = Object.entries(model.metrics).filter(
    ([set]) => !spreads || !(isFoldSet(set) || set === SPREAD_SET),
  );
  const metrics = distinct(sets.flatMap(([, values]) => Object.keys(values)));
  const unused = signature.features.length - ranked.length;
  return (
    <div className="split">
      <Card
        title="Feature importance"
        tools={
          <Segments
            label="Kind of importance"
            value={type}
            options={IMPORTANCES.map(([value, name]) => [value, name])}
            onChange={(importance) => change({ importance })}
          />
        }
      >
        {ranked.length === 0 ? (
          <Empty icon={ChartNoAxesColumn} title="No feature is used">
            No tree has a split, so the model predicts the same for every row.
          </Empty>
        ) : (
          <div className="stack">
            <Bars
              label="Feature importance"
              bars={ranked
                .slice(0, MOST_BARS)
                .map(([name, value]) => ({ name, value, text: number(value, 3) }))}
            />
            <p className="help">
              {meaning}
              {ranked.length > MOST_BARS && ` These are the top ${MOST_BARS} of ${ranked.length}.`}
              {unused > 0 && ` No split uses the other ${unused === 1 ? "feature" : `${unused} features`}.`}
            </p>
          </div>
        )}
      </Card>
      <div className="stack">
        {model.versions.map(({ name, version }) => (
          <VersionCard key={name} name={name} version={version} />
        ))}
        {metrics.length > 0 && (
          <Card
            title="Metrics"
            note={
              typeof model.best_iteration === "number"
                ? `at the best round, ${model.best_iteration + 1}; it predicts with ${model.default_rounds}`
                : "at the last round"
            }
            flush
          >
            <Table label="Metrics" headings={["Metric", ...sets.map(([set]) => `#${set}`)]}>
              {metrics.map((metric) => (
                <tr key={metric}>
                  <th scope="row">{metric}</th>
                  {sets.map(([set, values]) => (
                    <td key={set} className="numeric">
                      {number(values[metric])}
                      {spreads && set === MEAN_SET && (
                        <span className="muted"> ±{number(spreads[metric], 2)}</span>
                      )}
                    </td>
                  ))}
                </tr>
              ))}
            </Table>
          </Card>
        )}
        <Card title="Parameters">
          <ParameterFacts params={model.params} />
        </Card>
        <Lineage />
      </div>
    </div>
  );
}
