import { Trophy } from "lucide-react";
import type { Trial } from "../api/types";
import { count, duration, typed } from "../format/text";
import { Table } from "../kit/page";
import { useOrder } from "../kit/sorting";
import { CloneTrial, TrialScore, TrialStatus } from "./marks";
import { parameterText, searchedParameters, sorted } from "./trials";

export function TrialsTable(props: {
  job: string;
  trials: Trial[];
  best: number | undefined;
  chosen: number;
  onChoose: (trial: number) => void;
}) {
  const parameters = searchedParameters(props.trials);
  const { metric = "Score", higher_is_better = false } = props.trials[0] ?? {};
  const bestFirst = { column: "score", descending: higher_is_better };
  const [order, headings] = useOrder(
    [
      { column: "number", name: "Trial" },
      { column: "status", name: "Status" },
      { ...bestFirst, name: metric, isNumeric: true },
      { column: "rounds", name: "Rounds", isNumeric: true },
      ...parameters.map((name) => ({ column: `params.${name}`, name, isNumeric: true })),
      { column: "seconds", name: "Ended after", isNumeric: true },
    ],
    bestFirst,
  );
  return (
    <Table label="Trials" className="tall trials" headings={headings}>
      {sorted(props.trials, order).map((trial) => (
        <tr key={trial.number}>
          <th scope="row">
            <div className="trial-name">
              <button
                type="button"
                className="button"
                aria-label={`Show trial ${trial.number}`}
                aria-pressed={trial.number === props.chosen}
                onClick={() => props.onChoose(trial.number)}
              >
                {trial.number}
              </button>
              <CloneTrial compact job={props.job} trial={trial} />
            </div>
          </th>
          <td title={trial.error ?? undefined}>
            {trial.number === props.best ? (
              <span className="status good">
                <Trophy size={14} />
                Best
              </span>
            ) : (
              <TrialStatus trial={trial} />
            )}
          </td>
          <td className="numeric">
            <TrialScore trial={trial} />
          </td>
          <td className="numeric">{trial.rounds > 0 ? count(trial.rounds) : "–"}</td>
          {parameters.map((name) => (
            <td key={name} className="numeric" title={typed(trial.params[name])}>
              {parameterText(trial.params[name])}
            </td>
          ))}
          <td className="numeric muted">{duration(1000 * trial.seconds)}</td>
        </tr>
      ))}
    </Table>
  );
}
