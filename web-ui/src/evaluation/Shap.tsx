import { groupSort, mean, median } from "d3-array";
import type { ModelFeature, SampledFeature } from "../api/types";
import { dotsOf, Plot, type Point, rangeOf } from "../charts/Plot";
import { number, plural, signed } from "../format/text";
import { valueText } from "../format/values";
import { Field } from "../kit/controls";
import { useUrlState } from "../kit/hooks";
import { Table } from "../kit/page";

const MOST_FEATURES = 15;
const MOST_CATEGORIES = 8;

/** From -0.5 to 0.5, and the same each time, so that rows of equal values lie apart. */
const jitter = (row: number) => ((row * 0.618034) % 1) - 0.5;

const sizeOf = ({ contributions }: SampledFeature) => mean(contributions, (value) => Math.abs(value)) ?? 0;

/** Each feature's contributions to many rows, and how one feature's depend on its values. */
export function Shap({ sampled, features }: { sampled: SampledFeature[]; features: ModelFeature[] }) {
  const [params, change] = useUrlState();
  const ranked = sampled
    .filter(({ contributions }) => contributions.length > 0)
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const chosen = ranked.find(({ name }) => name === params.get("feature")) ?? ranked[0];
  const shown = ranked.slice(0, MOST_FEATURES);
  const range = rangeOf([0, ...shown.flatMap(({ contributions }) => contributions)]);
  return (
    <div className="halves">
      <div className="stack">
        <Table
          label="SHAP summary"
          className="summary-plot"
          headings={["Feature", `Contributions, ${signed(range[0])} to ${signed(range[1])}`, "#Mean size"]}
        >
          {shown.map((feature) => (
            <tr key={feature.name}>
              <th scope="row">
                <button
                  type="button"
                  className="button quiet"
                  aria-pressed={feature === chosen}
                  onClick={() => change({ feature: feature.name })}
                >
                  {feature.name}
                </button>
              </th>
              <td>
                <Strip feature={feature} range={range} />
              </td>
              <td className="numeric">{number(sizeOf(feature), 3)}</td>
            </tr>
          ))}
        </Table>
        <p className="help">
          A dot is a row. Pink is a value above the feature's median, blue is any other number, and grey is a
          category or no value. Dots right of the line raise the prediction.
        </p>
      </div>
      {chosen && (
        <div className="stack">
          <Field
            label="Feature"
            value={chosen.name}
            options={ranked.map(({ name }) => [name, name])}
            onChange={(feature) => change({ feature })}
          />
          <Dependence
            feature={chosen}
            kind={features.find(({ name }) => name === chosen.name)?.kind ?? "number"}
          />
        </div>
      )}
    </div>
  );
}

function Strip({
  feature: { values, contributions },
  range: [low, high],
}: {
  feature: SampledFeature;
  range: [number, number];
}) {
  const middle = median(values.filter((value) => typeof value === "number")) ?? 0;
  const place = (value: number) => (1000 * (value - low)) / (high - low);
  const toneOf = (value: unknown) => (typeof value !== "number" ? "other" : value > middle ? "high" : "low");
  const pointsOf = (tone: string) =>
    contributions.flatMap((value, row): Point[] =>
      toneOf(values[row]) === tone ? [[place(value), 14 + 18 * jitter(row)]] : [],
    );
  return (
    <svg viewBox="0 0 1000 28" preserveAspectRatio="none" aria-hidden="true">
      <path className="diagonal" d={`M${place(0)} 0v28`} vectorEffect="non-scaling-stroke" />
      {["other", "low", "high"].map((tone) => (
        <path key={tone} className={`dots ${tone}`} d={dotsOf(pointsOf(tone))} />
      ))}
    </svg>
  );
}

function Dependence({
  feature: { name, values, contributions },
  kind,
}: {
  feature: SampledFeature;
  kind: string;
}) {
  const texts = values.filter((value) => typeof value === "string");
  const categories = groupSort(
    texts,
    (same) => -same.length,
    (text) => text,
  ).slice(0, MOST_CATEGORIES);
  const points = values.flatMap((value, row): Point[] => {
    const place = categories.indexOf(value as string);
    const x = typeof value === "number" ? value : place < 0 ? undefined : place + jitter(row) / 2;
    return x === undefined ? [] : [[x, contributions[row] ?? 0]];
  });
  const missing = contributions.filter((_, row) => values[row] === null);
  const note = [
    "What each of its values adds to the margin.",
    points.length + missing.length < values.length &&
      `Only the ${MOST_CATEGORIES} most frequent categories are drawn.`,
    missing.length > 0 &&
      `No value, in ${plural(missing.length, "row")}, adds ${signed(mean(missing) ?? 0)} on average.`,
  ];
  const x =
    categories.length > 0
      ? {
          name,
          ticks: [...categories.keys()],
          text: (place: number) => shortened(categories[place] ?? "", Math.floor(64 / categories.length)),
        }
      : {
          name,
          ticks: kind === "boolean" ? [0, 1] : undefined,
          text: (value: number) => valueText(kind, value),
        };
  return (
    <Plot
      title={`Dependence on ${name}`}
      note={note.filter(Boolean).join(" ")}
      marks="dots"
      points={points}
      x={x}
      y={{ name: "contribution" }}
    />
  );
}

const shortened = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;
