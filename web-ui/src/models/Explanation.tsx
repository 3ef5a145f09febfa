import type { Contributions, PredictResponse } from "../api/types";
import { type Bar, Bars } from "../charts/Bars";
import { number, plural, signed, typed } from "../format/text";
import { Field } from "../kit/controls";
import { useUrlState } from "../kit/hooks";
import { Facts } from "../kit/page";
import { Warnings } from "../kit/states";
import { useShownModel } from "./ModelPage";
import { givesProbabilities, headlineOf, isMulticlass, outputIn, outputNames, percent } from "./outputs";

const MOST_BARS = 15;
const MOST_OUTPUTS = 6;

type Row = Map<string, string>;

/** One row's prediction, and what each feature added to it. */
export function Explanation({ row, answer }: { row: Row; answer: PredictResponse }) {
  const { model, signature } = useShownModel();
  const [params, change] = useUrlState();
  const labels = signature.class_labels;
  const values = [answer.predictions[0] ?? []].flat();
  const margins = [answer.margins?.[0] ?? []].flat();
  const names = outputNames(signature, model);
  const nameOf = (output: number) => names[output] ?? "";
  const output =
    outputIn(params, signature) ?? (isMulticlass(signature) ? margins.indexOf(Math.max(...margins)) : 0);
  const contributions = answer.contributions?.[0]?.[output];
  const areProbabilities = givesProbabilities(signature);

  const likeliest = values
    .map((value, index) => ({ name: nameOf(index), value, text: percent(value) }))
    .sort((a, b) => b.value - a.value)
    .slice(0, MOST_OUTPUTS);
  const headline = headlineOf(signature, names, values, output);

  return (
    <div className="stack">
      <div className="prediction" role="status">
        <Facts
          inline
          facts={[["Class", typed(answer.predicted_labels?.[0])], ...(headline ? [headline] : [])]}
        />
      </div>
      {values.length > 1 &&
        (areProbabilities ? (
          <Bars label="Probabilities" bars={likeliest} />
        ) : (
          <Bars
            label="Outputs"
            bars={values
              .slice(0, MOST_BARS)
              .map((each, index) => ({ name: nameOf(index), value: each, text: number(each) }))}
          />
        ))}
      <Warnings warnings={answer.warnings} />
      {margins.length > 1 && (
        <Field
          label="Explain"
          value={String(output)}
          options={margins.map((_, index) => [String(index), nameOf(index)])}
          onChange={(chosen) => change({ output: chosen })}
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
    .map(([name, value]) => ({ name: `${name} = ${row.get(name) || "missing"}`, value }));
  const rest = ranked.slice(MOST_BARS);
  if (rest.length > 0) {
    bars.push({
      name: plural(rest.length, "other feature"),
      value: rest.reduce((sum, [, value]) => sum + value, 0),
    });
  }
  return bars.map((bar) => ({ ...bar, text: signed(bar.value) }));
}
