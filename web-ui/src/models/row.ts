import type { ModelFeature, SampledFeature } from "../api/types";
import { spelled } from "../format/values";

/** The text of each field, by its feature's name. */
export type Row = Map<string, string>;

const PREFIX = "#row:";
const PLAIN_NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** In the address's fragment, which has no limit on its length and is never sent to a server. */
export const hashOf = (row: Row) => PREFIX + new URLSearchParams([...row]);

export const rowIn = (hash: string): Row | undefined =>
  hash.startsWith(PREFIX) ? new Map(new URLSearchParams(hash.slice(PREFIX.length))) : undefined;

export function sampledRow(features: ModelFeature[], sample: SampledFeature[], row: number): Row {
  const values = new Map(sample.map(({ name, values }) => [name, values[row]]));
  return new Map(
    features.map(({ name, kind }) => {
      const value = values.get(name);
      return [name, (typeof value === "number" ? spelled(kind, value) : undefined) ?? String(value ?? "")];
    }),
  );
}

/** A number is sent as a number, so that the training file's decimal mark has no say in it. */
export function cellOf(
  { kind, type }: ModelFeature,
  untrimmed: string,
  markers: string[],
): { value?: string | number | null; error?: string } {
  const text = untrimmed.trim();
  if (text === "" || markers.includes(text)) {
    return { value: null };
  }
  if (type === "numeric" && PLAIN_NUMBER.test(text) && Number.isFinite(Number(text))) {
    return { value: Number(text) };
  }
  return kind === "number"
    ? { error: `'${text}' is not a number, as the model expects; write it like 1234.5` }
    : { value: text };
}
