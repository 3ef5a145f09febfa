import { mean } from "d3-array";
import type { CSSProperties } from "react";
import type { ModelSignature, ScoredSample } from "../api/types";
import { distinct } from "../charts/metrics";
import { Plot, rangeOf } from "../charts/Plot";
import { count, number, plural } from "../format/text";
import { Facts, Table } from "../kit/page";
import { Notice, Warnings } from "../kit/states";
import { estimatesLabel, givesProbabilities, isMulticlass } from "../models/outputs";
import { calibration, confusion, errors, type Outcome, roc } from "./measures";

const MOST_CLASSES = 30;
const SHARES: [number, number] = [0, 1];

interface Props {
  sample: ScoredSample;
  signature: ModelSignature;
  output: number;
  outputName: string;
}

/** The rows that have a label, with these predictions. */
function outcomesOf({ labels }: ScoredSample, predictions: number[]): Outcome[] {
  return labels.flatMap((actual, row) =>
    actual === null ? [] : [{ actual, predicted: predictions[row] ?? 0 }],
  );
}

/** How well the predictions match the labels. */
export function Fit(props: Props) {
  const { sample, signature } = props;
  const outcomes = outcomesOf(sample, sample.predictions);
  const unlabelled = sample.labels.length - outcomes.length;
  const classifies = /^(binary|multi):/.test(signature.objective);
  const Numbers = estimatesLabel(signature) ? Regression : Ordering;
  return (
    <div className="stack">
      <Warnings warnings={sample.warnings} />
      {unlabelled > 0 && (
        <Notice tone="warning">
          {plural(unlabelled, "row")} left out, for a label that is missing
          {classifies && " or is no class of the model"}.
        </Notice>
      )}
      {outcomes.length > 0 && (classifies ? <Classification {...props} /> : <Numbers outcomes={outcomes} />)}
    </div>
  );
}

function Regression({ outcomes }: { outcomes: Outcome[] }) {
  const { rmse, mae } = errors(outcomes);
  const range = rangeOf(outcomes.flatMap(({ actual, predicted }) => [actual, predicted]));
  return (
    <>
      <Facts
        inline
        facts={[
          ["RMSE", number(rmse)],
          ["MAE", number(mae)],
        ]}
      />
      <Plot
        title="Predicted against actual"
        note="A perfect prediction lies on the diagonal."
        diagonal
        marks="dots"
        x={{ name: "actual", range }}
        y={{ name: "predicted", range }}
        points={outcomes.map(({ actual, predicted }) => [actual, predicted])}
      />
    </>
  );
}

function Ordering({ outcomes }: { outcomes: Outcome[] }) {
  return (
    <Plot
      title="Score against actual"
      note="This model's scores put rows in order. They are not estimates of the label."
      marks="dots"
      x={{ name: "actual" }}
      y={{ name: "score" }}
      points={outcomes.map(({ actual, predicted }) => [actual, predicted])}
    />
  );
}

function Classification({ sample, signature, output, outputName }: Props) {
  const positive = isMulticlass(signature) ? output : 1;
  const scored = outcomesOf(sample, sample.predictions).map(({ predicted, actual }) => ({
    predicted,
    actual: Number(actual === positive),
  }));
  // A model of several labels has no classes of its own.
  const threshold = signature.objective === "binary:logitraw" ? 0 : 0.5;
  const hasClasses = sample.predicted_classes.length > 0;
  const classified = outcomesOf(
    sample,
    hasClasses ? sample.predicted_classes : sample.predictions.map((value) => Number(value > threshold)),
  );
  const givesOnlyClasses = ["multi:softmax", "binary:hinge"].includes(signature.objective);
  const curve = givesOnlyClasses ? undefined : roc(scored);
  return (
    <>
      <Facts
        inline
        facts={[
          [
            "Accuracy",
            `${number(100 * (mean(classified, ({ actual, predicted }) => Number(actual === predicted)) ?? 0), 4)}%`,
          ],
          ["AUC", curve && number(curve.area)],
        ]}
      />
      <div className="halves">
        {curve && (
          <Plot
            title="ROC curve"
            note={`For ${outputName}. Guessing gives the diagonal.`}
            diagonal
            marks="line"
            points={curve.points}
            x={{ name: "false positive rate", range: SHARES }}
            y={{ name: "true positive rate", range: SHARES }}
          />
        )}
        {givesProbabilities(signature) && (
          <Plot
            title="Calibration"
            note={`For ${outputName}. Probabilities that come true lie on the diagonal.`}
            diagonal
            marks="both"
            points={calibration(scored)}
            x={{ name: "predicted probability", range: SHARES }}
            y={{ name: "actual share", range: SHARES }}
          />
        )}
        <Confusion outcomes={classified} names={signature.class_labels} />
      </div>
    </>
  );
}

function Confusion({ outcomes, names }: { outcomes: Outcome[]; names: string[] }) {
  const all = distinct(outcomes.flatMap(({ actual, predicted }) => [actual, predicted])).sort(
    (a, b) => a - b,
  );
  const classes = all.slice(0, MOST_CLASSES);
  const nameOf = (index = 0) => names[index] ?? String(index);
  return (
    <div className="stack">
      <div>
        <h3>Confusion matrix</h3>
        <p className="help">
          Each row is counted under its most probable class.
          {all.length > classes.length && ` These are the first ${MOST_CLASSES} of ${all.length} classes.`}
        </p>
      </div>
      <Table
        label="Confusion matrix"
        className="confusion"
        headings={["Actual", ...classes.map((index) => `#Predicted ${nameOf(index)}`)]}
      >
        {confusion(outcomes, classes).map((counts, row) => (
          <tr key={row}>
            <th scope="row">{nameOf(classes[row])}</th>
            {counts.map((rows, column) => (
              <td
                key={column}
                className="numeric"
                style={{ "--share": rows / Math.max(1, ...counts) } as CSSProperties}
              >
                {count(rows)}
              </td>
            ))}
          </tr>
        ))}
      </Table>
    </div>
  );
}
