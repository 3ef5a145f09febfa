import { extent, ticks } from "d3-array";
import { distinct } from "../charts/metrics";
import { number, typed } from "../format/text";

/** One axis of parallel coordinates. Places run from 0, at its foot, to 1. */
export interface ParallelAxis {
  isLog: boolean;
  place: (value: unknown) => number;
  marks: { at: number; text: string }[];
}

const MOST_MARKS = 8;

/** Positive numbers that span this factor are easier to tell apart by their logarithms. */
const LOG_SPAN = 50;

export function axisOf(values: unknown[], prefersLog?: boolean): ParallelAxis {
  const numbers = values.filter((value) => typeof value === "number");
  const [low = 0, high = 0] = extent(numbers);
  if (numbers.length < values.length || low === high) {
    return axisOfChoices(values);
  }
  const isLog = low > 0 && (prefersLog ?? high / low >= LOG_SPAN);
  const scaled = isLog ? Math.log10 : (value: number) => value;
  const place = (value: unknown) => (scaled(Number(value)) - scaled(low)) / (scaled(high) - scaled(low));
  const between = isLog
    ? ticks(scaled(low), scaled(high), 4)
        .filter(Number.isInteger)
        .map((power) => 10 ** power)
    : ticks(low, high, 4).filter((tick) => Number.isInteger(tick) || !numbers.every(Number.isInteger));
  // Both ends are always named, and push out the marks that would touch them.
  const marked = [low, ...between.filter((tick) => Math.abs(place(tick) - 0.5) < 0.42), high];
  return { isLog, place, marks: marked.map((value) => ({ at: place(value), text: number(value, 4) })) };
}

function axisOfChoices(values: unknown[]): ParallelAxis {
  const textOf = (value: unknown) => (typeof value === "number" ? number(value, 4) : typed(value));
  const texts = distinct(values.map(textOf)).sort();
  const at = (text: string) => (texts.length > 1 ? texts.indexOf(text) / (texts.length - 1) : 0.5);
  const step = Math.ceil(texts.length / MOST_MARKS);
  return {
    isLog: false,
    place: (value) => at(textOf(value)),
    marks: texts.filter((_, index) => index % step === 0).map((text) => ({ at: at(text), text })),
  };
}
