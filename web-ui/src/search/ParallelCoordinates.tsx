import type { Search, Trial } from "../api/types";
import { number } from "../format/text";
import { axisOf } from "./axes";
import { ranked, type ScoredTrial, searchedParameters, withoutOutliers } from "./trials";

const AREA = { top: 44, bottom: 330, margin: 52 };
const HEIGHT = 344;
const LEAST_WIDTH = 760;
const LEAST_GAP = 72;

/** A line for each trial, through its parameters to its score. The table of trials offers the same from the keyboard. */
export function ParallelCoordinates(props: {
  trials: Trial[];
  space: Search["space"];
  chosen: number;
  onChoose: (trial: number) => void;
}) {
  const trials = ranked(props.trials);
  const inScale = withoutOutliers(trials);
  const columns = [
    ...searchedParameters(trials).map((name) => {
      const read = (trial: ScoredTrial) => trial.params[name];
      const values = trials.map(read).filter((value) => value !== undefined);
      return { name, read, ...axisOf(values, props.space?.[name]?.log ?? undefined) };
    }),
    {
      name: trials[0]?.metric ?? "score",
      read: (trial: ScoredTrial) => trial.score,
      ...axisOf(
        inScale.map((trial) => trial.score),
        false,
      ),
    },
  ];
  const width = Math.max(LEAST_WIDTH, LEAST_GAP * columns.length);
  const xOf = (column: number) =>
    AREA.margin + (column * (width - 2 * AREA.margin)) / Math.max(columns.length - 1, 1);
  // An outlier's line ends just past the end of the scores' axis.
  const yOf = (place: number) =>
    AREA.bottom - Math.min(Math.max(place, -0.03), 1.03) * (AREA.bottom - AREA.top);
  const pathOf = (trial: ScoredTrial) =>
    `M${columns
      .flatMap(({ read, place }, column) =>
        read(trial) === undefined ? [] : [`${xOf(column).toFixed(1)} ${yOf(place(read(trial))).toFixed(1)}`],
      )
      .join("L")}`;
  const chosen = trials.find((trial) => trial.number === props.chosen);

  return (
    <figure className="parallel">
      <div className="table" tabIndex={0}>
        <svg
          viewBox={`0 0 ${width} ${HEIGHT}`}
          style={{ minWidth: 0.8 * width }}
          role="img"
          aria-label={`The parameters and scores of ${trials.length} trials`}
        >
          {trials
            .map((trial, rank) => (
              // biome-ignore lint/a11y/noStaticElementInteractions: the table has a button for each trial
              <path
                key={trial.number}
                className={`trial-line ${trial.status}`}
                d={pathOf(trial)}
                strokeOpacity={0.12 + 0.78 * (1 - rank / trials.length) ** 3}
                onClick={() => props.onChoose(trial.number)}
              >
                <title>{`Trial ${trial.number}: ${number(trial.score)}`}</title>
              </path>
            ))
            .reverse()}
          {chosen && <path className="trial-line chosen" d={pathOf(chosen)} />}
          {columns.map(({ name, isLog, marks }, column) => (
            <g key={name} transform={`translate(${xOf(column)})`}>
              <path className="axis-line" d={`M0 ${AREA.top}V${AREA.bottom}`} />
              {/* On two levels, so that long names do not run into each other. */}
              <text className="axis-title" y={column % 2 ? 28 : 13}>
                {isLog ? `${name} (log)` : name}
              </text>
              {marks.map(({ at, text }) => (
                <text key={at} x={5} y={yOf(at) + 3}>
                  {text}
                </text>
              ))}
            </g>
          ))}
        </svg>
      </div>
      <figcaption className="help">
        Stronger lines scored better, and dashed ones were pruned. The orange one is the chosen trial's. Click
        a line to choose its trial.
      </figcaption>
    </figure>
  );
}
