import "./charts.css";
import { extent, ticks } from "d3-array";
import { number } from "../format/text";

export type Point = [x: number, y: number];

export interface Axis {
  name: string;
  /** By default, that of the points. */
  range?: [number, number];
  ticks?: number[];
  text?: (value: number) => string;
}

const SIZE = { width: 520, height: 320 };
const AREA = { left: 76, right: 480, top: 10, bottom: 276 };

/** As one path, since there may be many thousands. */
export const dotsOf = (points: Point[]) =>
  points.map(([x, y]) => `M${x.toFixed(1)} ${y.toFixed(1)}h0`).join("");

export function rangeOf(values: number[]): [number, number] {
  const [low = 0, high = 1] = extent(values);
  const margin = (high - low) / 40 || 1;
  return [low - margin, high + margin];
}

function scaleOf(axis: Axis, values: number[], from: number, to: number) {
  const [low, high] = axis.range ?? rangeOf(values);
  const place = (value: number) => from + ((value - low) / (high - low)) * (to - from);
  const marks = (axis.ticks ?? ticks(low, high, 4)).map((tick) => ({
    at: place(tick),
    text: (axis.text ?? number)(tick),
  }));
  return { place, marks };
}

/** Points against two axes: as dots, as a line, or as both. */
export function Plot(props: {
  title: string;
  note: string;
  x: Axis;
  y: Axis;
  points: Point[];
  /** Where the line runs, if not through the points. */
  line?: Point[];
  marks: "dots" | "line" | "both";
  diagonal?: boolean;
}) {
  const { left, right, top, bottom } = AREA;
  const x = scaleOf(
    props.x,
    props.points.map((point) => point[0]),
    left,
    right,
  );
  const y = scaleOf(
    props.y,
    props.points.map((point) => point[1]),
    bottom,
    top,
  );
  const place = ([across, up]: Point): Point => [x.place(across), y.place(up)];
  const placed = props.points.map(place);
  const line = props.line?.map(place) ?? placed;
  return (
    <figure className="xy">
      <figcaption>
        <h3>{props.title}</h3>
        <p className="help">{props.note}</p>
      </figcaption>
      <svg viewBox={`0 0 ${SIZE.width} ${SIZE.height}`} role="img" aria-label={props.title}>
        {y.marks.map(({ at, text }) => (
          <g key={at}>
            <path className="grid-line" d={`M${left} ${at}H${right}`} />
            <text x={left - 6} y={at + 4} textAnchor="end">
              {text}
            </text>
          </g>
        ))}
        {x.marks.map(({ at, text }) => (
          <text key={at} x={at} y={bottom + 16} textAnchor="middle">
            {text}
          </text>
        ))}
        <text x={(left + right) / 2} y={SIZE.height - 6} textAnchor="middle">
          {props.x.name}
        </text>
        <text transform={`translate(12 ${(top + bottom) / 2}) rotate(-90)`} textAnchor="middle">
          {props.y.name}
        </text>
        {props.diagonal && <path className="diagonal" d={`M${left} ${bottom}L${right} ${top}`} />}
        {props.marks !== "dots" && line.length > 0 && <path className="trace" d={`M${line.join("L")}`} />}
        {props.marks !== "line" && <path className="dots" d={dotsOf(placed)} />}
      </svg>
    </figure>
  );
}
