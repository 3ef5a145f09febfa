import { useState } from "react";
import type { Contributions, ModelSignature, PredictResponse } from "../api/types";
import { type Bar, Bars } from "../charts/Bars";
import { number, plural, sentence, signed, typed } from "../format/text";
import { Field } from "../kit/controls";
import { type Fact, Facts } from "../kit/page";
import { Notice } from "../kit/states";

const MOST_BARS = 15;
const MOST_OUTPUTS = 6;

type Row = Map<string, string | null>;

/** One row's prediction, and what each feature added to it. */
export function Explanation({
  row,
  answer,
  signature,
}: {
  row: Row;
  answer: PredictResponse;
  signature: ModelSignature;
}) {
  const [chosen, setChosen] = useState("");
  const labels = signature.class_labels;
  const values = [answer.predictions[0] ?? []].flat();
  const margins = [answer.margins?.[0] ?? []].flat();
  const nameOf = (output: number) =>
    (margins.length === 1 ? labels[1] : labels[output]) ?? `output ${output}`;
  const output = chosen ? Number(chosen) : labels.length > 0 ? margins.indexOf(Math.max(...margins)) : 0;
  const contributions = answer.contributions?.[0]?.[output];
  const areProbabilities = ["binary:logistic", "multi:softprob"].includes(signature.objective);

  const percent = (value: number) => `${number(100 * value, 3)}%`;
  const likeliest = values
    .map((value, index) => ({ name: nameOf(index), value, text: percent(value) }))
    .sort((a, b) => b.value - a.value)
    .slice(0, MOST_OUTPUTS);
  const facts: Fact[] = areProbabilities
    ? likeliest
        .slice(0, 1)
        .map(({ name, text }) => [values.length > 1 ? "Probability" : `Probability of ${name}`, text])
    : values
        .slice(0, MOST_OUTPUTS)
        .map((value, index) => [values.length > 1 ? `Output ${index}` : "Value", number(value)]);

  return (
    <div className="stack">
      <div className="prediction" role="status">
        <Facts inline facts={[["Class", typed(answer.predicted_labels?.[0])], ...facts]} />
      </div>
      {areProbabilities && values.length > 1 && <Bars label="Probabilities" bars={likeliest} />}
      {answer.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {sentence(warning)}
        </Notice>
      ))}
      {margins.length > 1 && (
        <Field
          label="Explain"
          value={String(output)}
          options={margins.map((_, index) => [String(index), nameOf(index)])}
          onChange={setChosen}
        />
      )}
      {contributions && (
        <>
          <h3>SHAP contributions</h3>
          <Bars label="SHAP contributions" bars={barsOf(contributions, row)} />
          <p className="help">
            From the average margin of {number(contributions.bias, 4)}, these lead to this row's{" "}
            {number(margins[output], 4)}.
            {labels.length > 0 && ` Bars to the right speak for ${nameOf(output)}.`}
          </p>
        </>
      )}
    </div>
  );
}

function barsOf({ features }: Contributions, row: Row): Bar[] {
  const ranked = Object.entries(features).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  const bars = ranked
    .slice(0, MOST_BARS)
    .map(([name, value]) => ({ name: `${name} = ${row.get(name) ?? "missing"}`, value }));
  const rest = ranked.slice(MOST_BARS);
  if (rest.length > 0) {
    bars.push({
      name: plural(rest.length, "other feature"),
      value: rest.reduce((sum, [, value]) => sum + value, 0),
    });
  }
  return bars.map((bar) => ({ ...bar, text: signed(bar.value) }));
}
