import "uplot/dist/uPlot.min.css";
import "./charts.css";
import { useEffect, useRef, useState } from "react";
import uPlot from "uplot";
import { useTheme } from "../app/theme";
import { count, number } from "../format/text";
import { edgesOf } from "./folds";
import { alignRounds, lastRound } from "./metrics";
import { useShownShare } from "./RoundRange";

interface Curve {
  name: string;
  /** Which of the theme's colours it has. */
  colour: number;
  rounds: number[];
  values: (number | null)[];
  /** Drawn as a band to each side of it. */
  spreads?: (number | null)[];
  /** One of many, which is drawn thinner. */
  isFold?: boolean;
  bestRound?: number;
}

/** The first and the last round in view. */
type Span = [first: number, last: number];

const HEIGHT = 260;
const COLOURS = 8;
const colourOf = (index: number) => `--series-${index % COLOURS}`;
const css = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name);

/** The chart's series: the curves, and after them the two edges of each band. */
const seriesOf = (curves: Curve[]) => [...curves, ...curves.flatMap(edgesOf)];

export function Swatch({ colour }: { colour: number }) {
  return <span className="swatch" style={{ background: `var(${colourOf(colour)})` }} />;
}

/** Values by round. The legend follows the pointer, and dragging zooms. */
export function Curves({ title, curves }: { title: string; curves: Curve[] }) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const shown = useRef(curves);
  const [pointed, setPointed] = useState<number | null>(null);
  const [zoom, setZoom] = useState<Span>();
  const theme = useTheme();
  const share = useShownShare();
  const styles = curves.map((curve) => [curve.colour, Boolean(curve.spreads)]).join();
  const rounds = lastRound(curves);
  const [first, last] = zoom ?? [share < 1 ? Math.floor(rounds * (1 - share)) + 1 : 0, rounds];

  // biome-ignore lint/correctness/useExhaustiveDependencies: a canvas is made anew for other styles
  useEffect(() => {
    const element = holder.current as HTMLElement;
    const chart = new uPlot(
      {
        ...looks(shown.current),
        width: element.clientWidth,
        height: HEIGHT,
        hooks: {
          draw: [(drawn) => markBestRounds(drawn, shown.current)],
          setCursor: [({ cursor, data }) => setPointed(data[0][cursor.idx ?? -1] ?? null)],
          setSelect: [(dragged) => setZoom(takeSelection(dragged))],
        },
      },
      alignRounds(seriesOf(shown.current), first, last),
      element,
    );
    chart.over.addEventListener("dblclick", () => setZoom(undefined));
    const sizes = new ResizeObserver(() => chart.setSize({ width: element.clientWidth, height: HEIGHT }));
    sizes.observe(element);
    plot.current = chart;
    return () => {
      sizes.disconnect();
      chart.destroy();
    };
  }, [theme, styles]);

  useEffect(() => {
    const chart = plot.current;
    const series = seriesOf(curves);
    if (chart?.series.length === series.length + 1) {
      chart.setData(alignRounds(series, first, last));
    }
  }, [curves, first, last]);
  shown.current = curves;

  return (
    <figure className="curves">
      <figcaption>
        <h3>{title}</h3>
        {curves.map((curve) => (
          <Legend key={curve.name} curve={curve} round={pointed} />
        ))}
        {zoom && (
          <button type="button" className="tag" onClick={() => setZoom(undefined)}>
            Reset zoom
          </button>
        )}
      </figcaption>
      <div ref={holder} className="plot" role="img" aria-label={`${title} over ${rounds} rounds`} />
      <p className="axis-name">{pointed === null ? "round" : `round ${count(pointed)}`}</p>
    </figure>
  );
}

function Legend({ curve, round }: { curve: Curve; round: number | null }) {
  const index = round === null ? curve.rounds.length - 1 : curve.rounds.indexOf(round);
  const spread = curve.spreads?.[index];
  return (
    <span className="legend">
      <Swatch colour={curve.colour} />
      <span className="muted clipped">{curve.name}</span>
      {number(curve.values[index])}
      {typeof spread === "number" && <span className="muted">±{number(spread, 2)}</span>}
    </span>
  );
}

function takeSelection(chart: uPlot): Span | undefined {
  const { left, width } = chart.select;
  chart.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
  return width > 0
    ? [Math.floor(chart.posToVal(left, "x")), Math.ceil(chart.posToVal(left + width, "x"))]
    : undefined;
}

function looks(curves: Curve[]) {
  const axis = { stroke: css("--muted"), font: '11px "Inter Variable", sans-serif', ticks: { show: false } };
  const wholeSteps = [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1, 2, 5].map((step) => step * 10 ** power));
  const banded = curves.filter((curve) => curve.spreads);
  const edge = () => ({ stroke: "transparent", pxAlign: 0, points: { show: false } });
  return {
    legend: { show: false },
    padding: [10, 18, 0, 0],
    cursor: { y: false, drag: { setScale: false, dist: 4 }, points: { size: 7 } },
    scales: { x: { time: false, range: (_, min, max) => [min, Math.max(max, min + 1)] } },
    axes: [
      { ...axis, grid: { show: false }, size: 24, space: 64, incrs: wholeSteps },
      {
        ...axis,
        grid: { stroke: css("--line"), width: 1 },
        size: (_, labels) => 14 + 6.5 * Math.max(3, ...(labels ?? []).map((label) => label.length)),
        values: (_, ticks) => ticks.map((tick) => number(tick)),
      },
    ],
    series: [
      {},
      ...curves.map((curve) => ({
        stroke: css(colourOf(curve.colour)),
        width: curve.isFold ? 0.75 : 1.75,
        pxAlign: 0,
        points: { space: 24 },
      })),
      ...banded.flatMap(() => [edge(), edge()]),
    ],
    bands: banded.map(({ colour }, band) => ({
      series: [curves.length + 2 * band + 1, curves.length + 2 * band + 2],
      fill: `color-mix(in srgb, ${css(colourOf(colour))} 16%, transparent)`,
    })),
  } satisfies Partial<uPlot.Options>;
}

function markBestRounds(chart: uPlot, curves: Curve[]) {
  const { ctx: pen, bbox: box } = chart;
  const pixel = devicePixelRatio;
  const marked = curves.filter((curve) => curve.bestRound !== undefined);
  for (const { bestRound = 0, rounds, values, colour } of marked) {
    const value = values[rounds.indexOf(bestRound)];
    const x = chart.valToPos(bestRound, "x", true);
    if (typeof value !== "number" || x < box.left - 1 || x > box.left + box.width + 1) {
      continue;
    }
    pen.save();
    pen.strokeStyle = pen.fillStyle = css(colourOf(colour));
    if (marked.length === 1) {
      pen.lineWidth = pixel;
      pen.setLineDash([3 * pixel, 3 * pixel]);
      pen.stroke(new Path2D(`M${x} ${box.top}v${box.height}`));
      pen.setLineDash([]);
      const onRight = x > box.left + box.width / 2;
      pen.font = `${11 * pixel}px "Inter Variable", sans-serif`;
      pen.textAlign = onRight ? "right" : "left";
      pen.textBaseline = "top";
      pen.fillText(`best: round ${count(bestRound)}`, x + (onRight ? -6 : 6) * pixel, box.top + 4 * pixel);
    }
    pen.beginPath();
    pen.arc(x, chart.valToPos(value, "y", true), 4 * pixel, 0, 2 * Math.PI);
    pen.lineWidth = 2 * pixel;
    pen.fillStyle = css("--surface");
    pen.fill();
    pen.stroke();
    pen.restore();
  }
}
